#include "tests/support/Suite.h"
#include "tests/ui/model/Files.h"

namespace heddle::test {

class SessionTest : public QObject {
    Q_OBJECT

private slots:
    void openingUpdatesEveryPartBeforeTheFirstSignal() {
        ui::Session session;
        session.reset(chainSample());
        session.selection.select({.nodes = {session.document.topology().node(0).id}});
        const QString path = resourcePath("examples/pytorch-encoder.hrec");
        QStringList order;
        connect(&session.trace, &ui::TraceState::loaded, [&] {
            order << "profile";
            QVERIFY(session.document.isReadOnly() && session.trace.run() && session.files.path() == ui::FilePath(path));
            QVERIFY(session.selection.get().nodes.empty() && !session.findings.areCurrent());
        });
        connect(&session.document, &ui::DocumentState::changed, [&] { order << "document"; });
        connect(&session.selection, &ui::SelectionState::changed, [&] { order << "selection"; });
        connect(&session.trace, &ui::TraceState::runChanged, [&] { order << "run"; });
        connect(&session.document, &ui::DocumentState::opened, [&] { order << "opened"; });
        session.files.open(path);
        QTRY_VERIFY(!session.isBusy());
        QCOMPARE(order.join(' '), "profile document selection run opened");
    }

    void aDeletedNodeLeavesTheSelectionBeforeViewsHearOfTheEdit() {
        ui::Session session;
        session.reset(chainSample());
        session.selection.select({.nodes = {session.document.topology().node(0).id}});
        QStringList order;
        connect(&session.document, &ui::DocumentState::changed,
                [&] { order << (session.selection.get().nodes.empty() ? "document" : "dangling"); });
        connect(&session.selection, &ui::SelectionState::changed, [&] { order << "selection"; });
        connect(&session.document, &ui::DocumentState::edited, [&] { order << "edited"; });
        session.document.edit("Clear", [](Document& /*document*/, Graph& graph) {
            graph.nodes.clear();
            graph.edges.clear();
        });
        QCOMPARE(order.join(' '), "document selection edited");
    }

    void findingsOfAReplacedDocumentAreNeverShown() {
        ui::Session session;
        session.reset(openFile(resourcePath("examples/pytorch-encoder.hrec").toStdString()));
        QTRY_VERIFY(!session.isBusy());
        QVERIFY(!session.findings.all().empty());
        session.findings.recheck(false);
        std::size_t shown = 0;
        connect(&session.findings, &ui::FindingsState::changed, [&] { shown += session.findings.all().size(); });
        session.reset();
        QTRY_VERIFY(!session.isBusy());
        QCOMPARE(shown, 0U);
    }
};

HEDDLE_TEST(SessionTest)

} // namespace heddle::test

#include "SessionTest.moc"
