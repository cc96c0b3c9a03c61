#include "tests/engine/formats/codegen/Listings.h"
#include "tests/engine/gpu/RequireGpu.h"
#include "tests/support/Suite.h"

#include <QTemporaryDir>
#include <QtConcurrent>

namespace heddle::test {

/// Runs the listings against the real runtime and the real cuda.core.
class ListingsOnGpuTest : public QObject {
    Q_OBJECT

    QTemporaryDir m_scratch;
    QStringList m_files;
    QList<Outcome> m_outcomes;

private slots:
    void initTestCase() {
        using exporting::Language;
        HEDDLE_NEEDS_GPU(whyNoGpu());
        const QDir folder(qEnvironmentVariable("HEDDLE_FAILURES", m_scratch.path()) + "/listings");
        QList<Listed> all{everyAction(Language::Cpp), everyAction(Language::Python)};
        for (const QString& example : exampleDocuments()) {
            all << listingsOf(example, Language::Cpp);
            all << (isBeyondPython(example) ? QList<Listed>() : listingsOf(example, Language::Python));
        }
        all << listingsOf(writeEveryKind(folder.absoluteFilePath("document")), Language::Python);
        all.removeIf([](const Listed& listed) { return listed.name == "every-kind-attributes"; });
        for (const Listed& listed : all) {
            m_files << writeProgram(listed, folder.filePath(listed.name));
        }
        m_outcomes = QtConcurrent::blockingMapped<QList<Outcome>>(m_files, [](const QString& file) {
            if (file.endsWith(".py")) {
                return runProgram("python3", {file});
            }
            const Outcome built = buildAsItSays(file);
            return built.status == 0 ? runProgram(file.chopped(3), {}) : built;
        });
    }

    void everyCallSucceeds_data() {
        QTest::addColumn<int>("index");
        for (int index = 0; index < m_files.size(); ++index) {
            QTest::newRow(qPrintable(m_files[index].section('/', -2))) << index;
        }
    }

    void everyCallSucceeds() {
        QFETCH(const int, index);
        QVERIFY2(m_outcomes[index].status == 0, qPrintable(m_outcomes[index].transcript));
    }
};

HEDDLE_TEST(ListingsOnGpuTest)

} // namespace heddle::test

#include "ListingsOnGpuTest.moc"
