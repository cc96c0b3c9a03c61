#include "ui/help/Manual.h"

#include "ui/model/Shipped.h"
#include "ui/widgets/Text.h"

#include <QFile>
#include <QRegularExpression>

#include <algorithm>
#include <utility>

namespace heddle::ui {
namespace {

/// A line of Markdown, as it reads once it is shown.
QString withoutMarkup(QString line) {
    static const QRegularExpression link(R"(!?\[([^\]]*)\]\([^)]*\))");
    return line.replace(link, "\\1").remove('`').remove("**");
}

std::optional<QString> headingIn(const QString& line) {
    static const QRegularExpression heading("^#{1,6} +(.*)");
    const QRegularExpressionMatch match = heading.match(line);
    return match.hasMatch() ? std::optional(withoutMarkup(match.captured(1)).trimmed()) : std::nullopt;
}

} // namespace

std::optional<QDir> manualFolder() {
    // In a source tree, the manual lies in the folder above the resources.
    for (const char* name : {"manual", ".."}) {
        if (auto folder = shippedFolder(name); folder && folder->exists(manualContentsPage)) {
            return folder;
        }
    }
    return std::nullopt;
}

std::optional<QString> readManualFile(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly | QIODevice::Text) ? std::optional(QString::fromUtf8(file.readAll()))
                                                            : std::nullopt;
}

QString HeadingAnchors::next(const QString& heading) {
    static const QRegularExpression punctuation(R"([^\w\- ])", QRegularExpression::UseUnicodePropertiesOption);
    const QString stem = heading.toLower().remove(punctuation).replace(' ', '-');
    QString anchor = stem;
    for (int repeat = 1; m_taken.contains(anchor); ++repeat) {
        anchor = stem + '-' + QString::number(repeat);
    }
    m_taken.insert(anchor);
    return anchor;
}

std::vector<ManualGroup> manualContents(const QDir& folder) {
    static const QRegularExpression entry(R"(^\s*(?:[-*]|\d+\.) +\[([^\]]+)\]\(([^)]+)\))");
    const QUrl contents = QUrl::fromLocalFile(folder.absoluteFilePath(manualContentsPage));
    std::vector<ManualGroup> groups{
        {QObject::tr("Heddle"),
         {{QObject::tr("Contents"), contents}, {QObject::tr("Overview"), contents.resolved(QUrl("../README.md"))}}}};
    for (const QString& line : readManualFile(contents.toLocalFile()).value_or("").split('\n')) {
        if (const auto heading = headingIn(line)) {
            groups.push_back({*heading, {}});
        } else if (const QRegularExpressionMatch link = entry.match(line); link.hasMatch()) {
            groups.back().links.push_back({withoutMarkup(link.captured(1)), contents.resolved(QUrl(link.captured(2)))});
        }
    }
    std::erase_if(groups, [](const ManualGroup& group) { return group.links.empty(); });
    return groups;
}

ManualIndex::ManualIndex(const std::vector<ManualGroup>& contents) {
    QSet<QString> indexed;
    const auto addPage = [&](const ManualLink& link) {
        const QString path = link.target.toLocalFile();
        if (indexed.contains(path)) {
            return;
        }
        indexed.insert(path);
        Page page{link.title, {{link, {}}}};
        HeadingAnchors anchors;
        bool isCode = false;
        for (const QString& line : readManualFile(path).value_or("").split('\n')) {
            isCode = isCode != line.trimmed().startsWith("```");
            if (const auto heading = isCode ? std::nullopt : headingIn(line)) {
                QUrl target = link.target;
                target.setFragment(anchors.next(*heading));
                page.sections.push_back({{*heading, target}, {}});
            }
            page.sections.back().text += (isCode ? line : withoutMarkup(line)).trimmed() + ' ';
        }
        m_pages.push_back(std::move(page));
    };
    for (const ManualGroup& group : contents) {
        std::ranges::for_each(group.links, addPage);
    }
}

std::vector<ManualGroup> ManualIndex::find(const QStringList& words) const {
    const auto holdsAll = [&](const QString& text) { return hasEveryWord(text, words); };
    std::vector<ManualGroup> found;
    for (const Page& page : m_pages) {
        ManualGroup group{page.title, {}};
        for (const Section& section : page.sections) {
            if (holdsAll(section.text)) {
                group.links.push_back(section.heading);
            }
        }
        if (!group.links.empty()) {
            found.push_back(std::move(group));
        }
    }
    std::ranges::stable_partition(found, [&](const ManualGroup& group) {
        return std::ranges::any_of(group.links, holdsAll, &ManualLink::title);
    });
    return found;
}

} // namespace heddle::ui
