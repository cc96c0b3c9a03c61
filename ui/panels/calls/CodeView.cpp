#include "ui/panels/calls/CodeView.h"

#include "ui/panels/source/CudaHighlighter.h"
#include "ui/widgets/Text.h"
#include "ui/widgets/Theme.h"

#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QScrollBar>
#include <QStyledItemDelegate>
#include <QSyntaxHighlighter>
#include <QTextBlock>
#include <QTextLayout>

#include <algorithm>

namespace heddle::ui {
namespace {

constexpr int codeMargin = spacing::normal + spacing::tight;

qreal characterWidth() {
    return QFontMetricsF(fontOf(TextStyle::Mono)).horizontalAdvance('m');
}

/// Up to its comment.
QString codeIn(const QString& line, exporting::Language language) {
    return line.section(language == exporting::Language::Cpp ? "//" : "#", 0, 0);
}

/// It finds a call of CUDA, and its first group is the function's own name.
const QRegularExpression& callPattern(exporting::Language language) {
    static const QRegularExpression cpp(R"(\b(cu(?:da)?[A-Z]\w*)(?=\())");
    static const QRegularExpression python(R"((?|\b(?!np\.)(?:\w+(?:\[\w+\]|\(\w+\))?\.)+(\w+)|^(launch))(?=\())");
    return language == exporting::Language::Cpp ? cpp : python;
}

QTextLayout::FormatRange tinted(qsizetype start, qsizetype length, const QColor& colour, bool isBold = false) {
    QTextCharFormat format;
    format.setForeground(colour);
    format.setFontWeight(isBold ? QFont::Bold : QFont::Normal);
    return {static_cast<int>(start), static_cast<int>(length), format};
}

} // namespace

class CodeView::Model : public QAbstractListModel {
public:
    using QAbstractListModel::QAbstractListModel;

    int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(listing.lines.size());
    }
    QVariant data(const QModelIndex& index, int role) const override {
        return role == Qt::DisplayRole && index.isValid() ? qt(listing.lines[index.row()]) : QVariant();
    }

    std::vector<bool>& linesWith(Light light) { return light == Light::Selected ? selected : hovered; }

    void replace(Listing next) {
        beginResetModel();
        listing = std::move(next);
        selected.assign(listing.lines.size(), false);
        hovered = selected;
        longestSelected = {};
        longestLine =
            listing.lines.empty() ? 0 : std::ranges::max_element(listing.lines, {}, &std::string::size)->size();
        endResetModel();
    }

    Listing listing;
    std::vector<bool> selected;
    std::vector<bool> hovered;
    ListedRange longestSelected;
    std::size_t longestLine = 0;
};

class CodeView::Painter : public QStyledItemDelegate {
public:
    Painter(const Model& model, QObject* parent) : QStyledItemDelegate(parent), m_model(model) {
        highlightAsCuda(m_scratch);
    }

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& /*index*/) const override {
        return {qCeil(characterWidth() * static_cast<qreal>(m_model.longestLine)) + codeMargin,
                QFontMetrics(fontOf(TextStyle::Mono)).height() + 1};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        const QString text = index.data().toString();
        const QRect inner = option.rect.adjusted(codeMargin, 0, 0, 0);
        if (m_model.hovered[index.row()]) {
            painter->fillRect(option.rect, withAlpha(colours().text, 0.04));
        }
        if (m_model.selected[index.row()]) {
            painter->fillRect(option.rect, withAlpha(colours().accent, 0.13));
            painter->fillRect(QRect(option.rect.topLeft(), QSize(3, option.rect.height())), colours().accent);
        }
        if (option.state.testFlag(QStyle::State_HasFocus)) {
            painter->fillRect(option.rect, withAlpha(colours().text, 0.08));
        }
        painter->setPen(colours().text);
        if (std::ranges::binary_search(m_model.listing.headings, static_cast<std::size_t>(index.row()))) {
            painter->setFont(fontOf(TextStyle::SmallStrong));
            painter->drawText(inner, Qt::AlignVCenter | Qt::TextDontClip, text.section(' ', 1));
            return;
        }
        QTextLayout layout(text, fontOf(TextStyle::Mono));
        layout.setFormats(formatsOf(text));
        layout.beginLayout();
        layout.createLine();
        layout.endLayout();
        layout.draw(painter, inner.topLeft());
    }

private:
    /// The Source panel's colours, with the name of each CUDA call in bold.
    QList<QTextLayout::FormatRange> formatsOf(const QString& text) const {
        static const QRegularExpression programmatic(R"(\w*programmatic\w*)",
                                                     QRegularExpression::CaseInsensitiveOption);
        const QString code = codeIn(text, m_model.listing.language);
        m_scratch->setPlainText(code);
        m_scratch->findChild<QSyntaxHighlighter*>()->rehighlight();
        QList<QTextLayout::FormatRange> formats = m_scratch->firstBlock().layout()->formats();
        for (const QRegularExpressionMatch& match : callPattern(m_model.listing.language).globalMatch(code)) {
            formats << tinted(match.capturedStart(1), match.capturedLength(1), colours().accent, true);
        }
        for (const QRegularExpressionMatch& match : programmatic.globalMatch(code)) {
            formats << tinted(match.capturedStart(), match.capturedLength(), colours().pdl);
        }
        return formats << tinted(code.size(), text.size() - code.size(), colours().dim);
    }

    const Model& m_model;
    QTextDocument* m_scratch = new QTextDocument(this);
};

CodeView::CodeView() : m_model(new Model(this)) {
    setModel(m_model);
    setItemDelegate(new Painter(*m_model, this));
    setUniformItemSizes(true);
    setMouseTracking(true);
    setSelectionMode(NoSelection);
    setHorizontalScrollMode(ScrollPerPixel);
    const auto followTheme = [this] {
        setStyleSheet(QString("QListView { background: %1; }").arg(colours().canvas.name()));
        scheduleDelayedItemsLayout();
    };
    followTheme();
    connect(&theme(), &Theme::changed, this, followTheme);
    connect(this, &QListView::pressed, this, [this](const QModelIndex& index) { emit lineChosen(index.row()); });
    connect(this, &QListView::entered, this, [this](const QModelIndex& index) { emit lineHovered(index.row()); });
}

void CodeView::setListing(Listing listing) {
    const int top = verticalScrollBar()->value();
    m_model->replace(std::move(listing));
    scrollToLine(top);
}

const Listing& CodeView::listing() const {
    return m_model->listing;
}

std::size_t CodeView::columnsIn(int width) const {
    const int room = width - 2 * frameWidth() - codeMargin - verticalScrollBar()->sizeHint().width() - 1;
    return static_cast<std::size_t>(std::max(room, 0) / characterWidth());
}

QStringList CodeView::functionsFrom(std::size_t line) const {
    QStringList functions;
    for (; line < listing().lines.size(); ++line) {
        const QString code = codeIn(qt(listing().lines[line]), listing().language);
        for (const QRegularExpressionMatch& match : callPattern(listing().language).globalMatch(code)) {
            functions << match.captured();
        }
    }
    functions.removeDuplicates();
    return functions;
}

void CodeView::light(Light light, const std::function<bool(const ListedRange&)>& isLit) {
    std::vector<bool>& lines = m_model->linesWith(light);
    lines.assign(lines.size(), false);
    ListedRange longest;
    for (const ListedRange& range : listing().ranges) {
        if (isLit(range)) {
            std::fill_n(lines.begin() + static_cast<std::ptrdiff_t>(range.first), range.end - range.first, true);
            longest = range.end - range.first > longest.end - longest.first ? range : longest;
        }
    }
    if (light == Light::Selected) {
        m_model->longestSelected = longest;
    }
    viewport()->update();
}

void CodeView::revealSelected() {
    const ListedRange& range = m_model->longestSelected;
    if (range.end == range.first) {
        return;
    }
    executeDelayedItemsLayout();
    const auto page = static_cast<std::size_t>(std::max(viewport()->height() / sizeHintForRow(0), 1));
    const auto topThatEndsAt = [&](std::size_t end) { return end - std::min(end, page); };
    const auto top = static_cast<std::size_t>(verticalScrollBar()->value());
    scrollToLine(
        std::max(std::min(range.first, std::max(top, topThatEndsAt(range.end))), topThatEndsAt(range.callEnd)));
}

void CodeView::scrollToLine(std::size_t line) {
    executeDelayedItemsLayout();
    verticalScrollBar()->setValue(static_cast<int>(line));
}

QString CodeView::selectedText() const {
    QString text;
    for (std::size_t line = 0; line < listing().lines.size(); ++line) {
        text += m_model->selected[line] ? qt(listing().lines[line]) + '\n' : QString();
    }
    return text;
}

void CodeView::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy)) {
        const QString lit = selectedText();
        QApplication::clipboard()->setText(lit.isEmpty() ? qt(listing().text()) : lit);
        return;
    }
    const QModelIndex before = currentIndex();
    QListView::keyPressEvent(event);
    if (currentIndex().isValid() && currentIndex() != before) {
        emit lineChosen(currentIndex().row());
    }
}

/// Edit > Copy would otherwise take its keys, and copy the selected nodes.
bool CodeView::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->matches(QKeySequence::Copy)) {
        event->accept();
        return true;
    }
    return QListView::event(event);
}

bool CodeView::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Leave) {
        emit lineHovered(std::nullopt);
    }
    return QListView::viewportEvent(event);
}

} // namespace heddle::ui
