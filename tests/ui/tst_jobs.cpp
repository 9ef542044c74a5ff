// The job runner under load. It is built with the thread sanitizer where the compiler has one.

#include "tests/support/await.h"
#include "ui/jobs/pacer.h"
#include "ui/jobs/worker.h"

#include <QTest>

#include <random>

namespace priorscope::ui {

// NOLINTBEGIN(readability-convert-member-functions-to-static,misc-use-internal-linkage): Qt Test calls slots
class JobsTest : public QObject {
    Q_OBJECT

private slots:
    void aQueueDeliversEveryResultInOrder()
    {
        Worker worker(Worker::Policy::Queue);
        std::vector<int> delivered;
        int onWorker = 0;
        for (int i = 0; i < 2000; ++i)
            worker.submit([&](const std::stop_token& /*stop*/) {
                return [&, number = onWorker++] { delivered.push_back(number); };
            });
        AWAIT(delivered.size() == 2000);
        QVERIFY(std::ranges::is_sorted(delivered));
    }

    void aFailureBecomesAMessage()
    {
        Worker worker(Worker::Policy::Supersede);
        QString message;
        connect(&worker, &Worker::failed, this, [&](const QString& text) { message = text; });
        worker.submit([](const std::stop_token& /*stop*/) -> Worker::Delivery { throw std::bad_alloc(); });
        AWAIT(message.contains("not enough memory"));
    }

    void nothingArrivesFromARunThatWasSuperseded()
    {
        std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): repeatable
        int stale = 0;
        int fresh = 0;
        for (int life = 0; life < 40; ++life) {
            Pacer pacer;
            int newest = 0;
            Worker worker(Worker::Policy::Supersede);
            const auto run = [&](int number, const std::stop_token& stop) {
                for (int step = 0; !stop.stop_requested(); ++step) {
                    worker.deliver(stop, [&, number] { ++(number == newest ? fresh : stale); });
                    pacer.awaitTurn(step, stop);
                }
                return [] {};
            };
            const std::array<std::function<void()>, 6> actions{
                [&] {
                    worker.submit([run, number = ++newest](const std::stop_token& stop) { return run(number, stop); });
                },
                [&] { worker.cancel(); },
                [&] { pacer.setPaused(random() % 2 == 0); },
                [&] { pacer.allowOneStep(); },
                [&] { pacer.setSlowness(1e-3 * static_cast<double>(1 + (random() % 3))); },
                [] { QTest::qWait(1); }};
            pacer.setSlowness(1e-3);
            for (int action = 0; action < 100; ++action)
                actions.at(random() % actions.size())();
            worker.cancel();
        }
        QVERIFY(fresh > 0);
        QCOMPARE(stale, 0);
    }
};
// NOLINTEND(readability-convert-member-functions-to-static,misc-use-internal-linkage)

} // namespace priorscope::ui

QTEST_GUILESS_MAIN(priorscope::ui::JobsTest)
#include "tst_jobs.moc"
