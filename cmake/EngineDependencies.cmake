# What the engine needs. The installed package reads this file too.

# LibTorch comes from CMAKE_PREFIX_PATH, or else from the distribution.
find_library(TORCH_CUDA_LIBRARY torch_cuda)
if(TORCH_CUDA_LIBRARY)
    # A CUDA build's own CMake files ask for NVIDIA's compiler, which a program with no CUDA source does not need.
    cmake_path(GET TORCH_CUDA_LIBRARY PARENT_PATH torch_folder)
    cmake_path(GET torch_folder PARENT_PATH TORCH_INSTALL_PREFIX)
    add_library(torch_with_cuda INTERFACE IMPORTED)
    target_include_directories(torch_with_cuda SYSTEM INTERFACE
        ${TORCH_INSTALL_PREFIX}/include ${TORCH_INSTALL_PREFIX}/include/torch/csrc/api/include)
    # No symbol of the CUDA library is named: loading it registers its kernels.
    target_link_libraries(torch_with_cuda INTERFACE ${torch_folder}/libtorch_cpu.so ${torch_folder}/libc10.so
        -Wl,--push-state,--no-as-needed ${TORCH_CUDA_LIBRARY} -Wl,--pop-state)
    target_link_options(torch_with_cuda INTERFACE LINKER:--allow-shlib-undefined)
    set(TORCH_LIBRARIES torch_with_cuda)
else()
    find_package(Torch REQUIRED)
endif()
find_package(ZLIB REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(hwy REQUIRED)

# A conda LibTorch needs the newer C++ library and the OpenMP runtime that lie beside it.
add_library(priorscope_torch INTERFACE IMPORTED)
target_link_libraries(priorscope_torch INTERFACE ${TORCH_LIBRARIES})
target_compile_options(priorscope_torch INTERFACE ${OpenMP_CXX_FLAGS})
if(EXISTS ${TORCH_INSTALL_PREFIX}/conda-meta)
    target_link_libraries(priorscope_torch INTERFACE
        ${TORCH_INSTALL_PREFIX}/lib/libstdc++.so.6 ${TORCH_INSTALL_PREFIX}/lib/libgomp.so.1)
    # OpenCV loads the system's BLAS, which may be the slow reference one. LibTorch would use that if it came first.
    if(EXISTS ${TORCH_INSTALL_PREFIX}/lib/libopenblas.so.0)
        target_link_libraries(priorscope_torch INTERFACE
            -Wl,--push-state,--no-as-needed,${TORCH_INSTALL_PREFIX}/lib/libopenblas.so.0,--pop-state)
    endif()
else()
    target_link_libraries(priorscope_torch INTERFACE OpenMP::OpenMP_CXX)
endif()

if(NOT PRIORSCOPE_CORE_ONLY)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(vips REQUIRED IMPORTED_TARGET vips-cpp>=8.14 libtiff-4>=4.4 exiv2)
    pkg_check_modules(raw REQUIRED IMPORTED_TARGET libraw_r>=0.20)
    pkg_check_modules(downloads REQUIRED IMPORTED_TARGET libcurl>=7.85 libarchive)
    find_package(yaml-cpp REQUIRED)

    # OpenCV's own CMake files come only with every module, and those bring in over a hundred libraries.
    find_path(OPENCV_INCLUDE_DIR opencv2/imgproc.hpp PATH_SUFFIXES opencv4 REQUIRED)
    find_library(OPENCV_CORE_LIBRARY opencv_core REQUIRED)
    find_library(OPENCV_IMGPROC_LIBRARY opencv_imgproc REQUIRED)
    # The shared video library loads OpenCV's neural networks and a second protobuf. The archive gives only DIS.
    find_library(OPENCV_VIDEO_LIBRARY NAMES libopencv_video.a opencv_video REQUIRED)
    add_library(priorscope_opencv INTERFACE IMPORTED)
    target_include_directories(priorscope_opencv SYSTEM INTERFACE ${OPENCV_INCLUDE_DIR})
    target_link_libraries(priorscope_opencv INTERFACE
        ${OPENCV_VIDEO_LIBRARY} ${OPENCV_IMGPROC_LIBRARY} ${OPENCV_CORE_LIBRARY})
endif()
