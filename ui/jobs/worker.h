#pragma once

#include <QObject>

#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

namespace priorscope::ui {

/// One background thread. A job runs there, and returns what to do with its result on the GUI thread.
class Worker : public QObject {
    Q_OBJECT
public:
    /// What a new job does to the ones before it.
    enum class Policy : std::uint8_t {
        Supersede, ///< Stops them and drops their results.
        Coalesce,  ///< Drops those that have not started, so that a stream of requests still makes progress.
        Queue,     ///< Nothing. Every job runs, even when the worker is being destroyed.
    };
    /// A low one yields the cores to restoring and drawing, and so do the threads that its jobs start.
    enum class Priority : std::uint8_t { Normal, Low };
    using Delivery = std::function<void()>;
    using Job = std::function<Delivery(const std::stop_token&)>;

    explicit Worker(Policy policy, Priority priority = Priority::Normal, QObject* parent = nullptr);
    ~Worker() override;

    void submit(Job job);
    /// Lets go of `value` on the worker's thread. Handing back a large picture's memory takes long enough to be felt.
    void dispose(auto value)
    {
        submit([held = std::make_shared<std::optional<decltype(value)>>(std::move(value))](
                   const std::stop_token& /*stop*/) {
            *held = std::nullopt;
            return [] {};
        });
    }
    /// Stops the jobs so far, and drops their results.
    void cancel();
    /// For a job: runs `delivery` on the GUI thread, unless the job has been stopped by then.
    void deliver(const std::stop_token& stop, Delivery delivery);

signals:
    /// A job threw. The message is for the user.
    void failed(const QString& message);

    /// For the worker itself: there is a delivery to make.
    void delivered();

private:
    void work(const std::stop_token& closing);
    void makeDelivery();

    Policy m_policy;
    Priority m_priority;
    std::stop_source m_stop;
    // Qt's own queues would do, but a thread sanitizer cannot see inside them.
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::deque<std::pair<std::stop_token, Job>> m_jobs;
    std::deque<std::pair<std::stop_token, Delivery>> m_deliveries;
    std::jthread m_thread;
};

} // namespace priorscope::ui
