#pragma once

#include "engine/model/Fields.h"
#include "ui/inspector/ChoiceBox.h"
#include "ui/inspector/TextField.h"

#include <QIcon>

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace heddle::ui {

/// Rows of a label and an editor. An editor holds no value: it reads one at each `refresh`, and passes changes on.
/// So the rows outlive changes to the document, and with them the focus and half-typed text.
class Form : public QWidget {
    Q_OBJECT

public:
    using Test = std::function<bool()>;
    static constexpr int labelWidth = 104;

    struct Row {
        QString objectName;
        QString label;
        QString help;
        /// If given, the row is folded away under "More options" while this is true.
        Test isFoldable;
        /// If given, the row exists only while this is true.
        Test isRelevant;
    };

    explicit Form(QWidget* parent = nullptr);

    TextField* addText(const Row& row, TextField::Read read, TextField::Apply apply);
    void addChoice(const Row& row, std::function<std::vector<Choice>()> choices);
    void addCheck(const Row& row, Test read, std::function<void(bool)> apply);
    /// Anything else, as wide as the form. `refresh` may be empty.
    void addWidget(QWidget* widget, std::function<void()> refresh = {});
    void addHeading(const QString& text, Test isFoldable = {});
    /// Names the rows under it, with a dim remark at its end.
    void addCaption(const QString& objectName, const QString& text, const QString& remark);
    /// Dim prose, hidden while it is empty.
    QLabel* addNote(const QString& objectName, std::function<QString()> text);

    void refresh();
    /// Removes the rows. It is safe while one of them is applying a change.
    void clear();

protected:
    /// The rows may stand for several subjects. A row then reads each in turn, shows "mixed" if they differ, and
    /// applies a change to each.
    virtual void forEachSubject(const std::function<void()>& visit) { visit(); }

private:
    /// Puts an editor into a row's line, and says how to refresh it.
    using MakeEditor = std::function<std::pair<QWidget*, std::function<void()>>(QWidget* line)>;
    struct Entry {
        /// Null for a row that has never been on show, since widgets are dear to make and most rows stay folded.
        QWidget* widget = nullptr;
        Row row;
        std::function<void()> refresh;
        MakeEditor makeEditor;
        QWidget* editor = nullptr;
    };

    void buildRow(std::size_t index);
    bool holdsForAll(const Test& test);
    bool differs(const TextField::Read& read);
    std::vector<Choice> sharedChoices(const std::function<std::vector<Choice>()>& choices);

    QVBoxLayout* m_rows;
    QPushButton* m_more;
    std::vector<Entry> m_entries;
    bool m_isUnfolded = false;
};

/// Forgets what has been typed into the fields inside it, and not applied.
void abandonTyping(const QWidget& widget);
/// Hides a widget and takes away its names at once, and deletes it when the present event is over.
void discardWidget(QWidget* widget);

} // namespace heddle::ui
