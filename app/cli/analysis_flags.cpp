#include "app/cli/analysis_flags.h"

#include "engine/pictures/animation.h"

#include <cmath>
#include <iostream>
#include <numeric>

namespace priorscope::cli {

void SubjectFlags::addTo(CLI::App& command)
{
    addFlags(command, prior, "Prior");
    addFlag(command, scale, scaleInfo)->group("Prior");
    addFlags(command, compute, "Hardware");
}

void RunFiles::addTo(CLI::App& command)
{
    command.add_option("--animation", m_animation, "Where to write the run as a .gif, .webp or .mp4 animation.");
    command.add_option("--csv", m_table, "Where to write a row of figures for each step.");
}

void RunFiles::requireDestinations() const
{
    if (!m_animation.empty())
        requireAnimationDestination(m_animation);
    if (!m_table.empty())
        requireWritable(m_table);
}

void RunFiles::record(int step, const Json& row, const std::function<Image()>& picture)
{
    m_rows.push_back(row);
    if (m_animation.empty() || step % m_stride != 0)
        return;
    m_frames.push_back(renderPicture(picture()));
    if (m_frames.size() > mostAnimationFrames) {
        for (std::size_t kept = 1; 2 * kept < m_frames.size(); ++kept)
            m_frames[kept] = std::move(m_frames[2 * kept]);
        m_frames.resize((m_frames.size() + 1) / 2);
        m_stride *= 2;
    }
}

Json RunFiles::columns() const
{
    Json columns = Json::object();
    for (const Json& row : m_rows) {
        for (const auto& [name, value] : row.items())
            columns[name].push_back(value);
    }
    return columns;
}

void RunFiles::commitWith(std::vector<StagedFile> others, const Image& lastPicture)
{
    if (!m_animation.empty()) {
        m_frames.push_back(renderPicture(lastPicture));
        others.push_back(stageAnimation(m_animation, m_frames));
    }
    if (!m_table.empty()) {
        std::string header;
        std::string body;
        for (const Json& row : m_rows) {
            header.clear();
            for (const auto& [name, value] : row.items()) {
                header += name + ',';
                body += (value.is_null() ? "" : value.dump()) + ',';
            }
            header.back() = body.back() = '\n';
        }
        others.emplace_back(m_table, header + body);
    }
    std::ranges::for_each(others, &StagedFile::commit);
}

Image gridOf(const std::vector<Image>& pictures, bool lines)
{
    return mosaic(pictures, static_cast<int>(std::ceil(std::sqrt(pictures.size()))), lines ? 2 : 0, 0.5F);
}

double meanOf(const std::vector<double>& values)
{
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

void stageResult(std::vector<StagedFile>& files, const Path& path, const Picture& picture)
{
    files.push_back(stagePicture(path, picture));
    if (const std::string loss = lossOnSaving(path, picture); !loss.empty())
        std::cerr << loss << '\n';
}

} // namespace priorscope::cli
