#include "ui/jobs/worker.h"

#include "engine/base/error.h"

#include <sys/resource.h>
#include <unistd.h>

namespace priorscope::ui {

Worker::Worker(Policy policy, Priority priority, QObject* parent)
    : QObject(parent), m_policy(policy), m_priority(priority)
{
    connect(this, &Worker::delivered, this, &Worker::makeDelivery, Qt::QueuedConnection);
}

Worker::~Worker()
{
    if (m_policy != Policy::Queue)
        cancel();
}

void Worker::submit(Job job)
{
    if (m_policy == Policy::Supersede)
        cancel();
    const std::scoped_lock lock(m_mutex);
    if (m_policy == Policy::Coalesce)
        m_jobs.clear();
    m_jobs.emplace_back(m_stop.get_token(), std::move(job));
    m_changed.notify_one();
    if (!m_thread.joinable()) // one for all jobs, because a new thread would need a new OpenMP team
        m_thread = std::jthread([this](const std::stop_token& closing) { work(closing); });
}

void Worker::work(const std::stop_token& closing)
{
    // Any nicer, and a busy machine would stall it.
    if (constexpr int niceness = 5; m_priority == Priority::Low)
        setpriority(PRIO_PROCESS, static_cast<id_t>(gettid()), niceness);
    while (true) {
        std::unique_lock lock(m_mutex);
        if (!m_changed.wait(lock, closing, [this] { return !m_jobs.empty(); }))
            return;
        const auto [stop, job] = std::move(m_jobs.front());
        m_jobs.pop_front();
        lock.unlock();
        try {
            deliver(stop, job(stop));
        } catch (const std::exception& error) {
            deliver(stop, [this, message = messageOf(error)] { emit failed(QString::fromStdString(message)); });
        }
    }
}

void Worker::cancel()
{
    std::exchange(m_stop, {}).request_stop();
    const std::scoped_lock lock(m_mutex);
    m_jobs.clear();
}

void Worker::deliver(const std::stop_token& stop, Delivery delivery)
{
    {
        const std::scoped_lock lock(m_mutex);
        m_deliveries.emplace_back(stop, std::move(delivery));
    }
    emit delivered();
}

void Worker::makeDelivery()
{
    std::unique_lock lock(m_mutex);
    const auto [stop, delivery] = std::move(m_deliveries.front());
    m_deliveries.pop_front();
    lock.unlock();
    if (!stop.stop_requested())
        delivery();
}

} // namespace priorscope::ui
