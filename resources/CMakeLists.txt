# The programs look for their data in ../share/priorscope, in the build tree as in an installed one.
set(data_folder ${PROJECT_BINARY_DIR}/share/priorscope)

file(GLOB data_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} priors/*.safetensors recipes/*.json
    lessons/*.yaml)
foreach(file IN LISTS data_files)
    configure_file(${file} ${data_folder}/${file} COPYONLY)
endforeach()

# The sample photographs are scikit-image's. Without them there is only the generated sample.
find_path(PRIORSCOPE_SAMPLE_DIR coffee.png
    PATHS /usr/lib/python3/dist-packages/skimage/data
    DOC "scikit-image's data folder")
foreach(file IN ITEMS astronaut.png camera.png chelsea.png coffee.png rocket.jpg)
    if(EXISTS ${PRIORSCOPE_SAMPLE_DIR}/${file})
        configure_file(${PRIORSCOPE_SAMPLE_DIR}/${file} ${data_folder}/samples/${file} COPYONLY)
    endif()
endforeach()

# Formulas are set in Latin Modern Math. Without it they take whatever font has their symbols.
find_file(PRIORSCOPE_MATH_FONT latinmodern-math.otf PATHS /usr/share/texmf/fonts/opentype/public/lm-math)
if(PRIORSCOPE_MATH_FONT)
    configure_file(${PRIORSCOPE_MATH_FONT} ${data_folder}/fonts/latinmodern-math.otf COPYONLY)
endif()
