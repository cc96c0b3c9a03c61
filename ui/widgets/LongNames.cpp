#include "ui/widgets/LongNames.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

namespace heddle::ui {
namespace {

/// "f<int, g<2>>(int)" is "f", {"int", "g<2>"} and "(int)".
struct TemplateParts {
    QString head;
    QStringList arguments;
    QString tail;
};

TemplateParts templatePartsOf(const QString& name) {
    const qsizetype open = name.indexOf('<');
    TemplateParts parts{name.left(open)};
    int depth = 0;
    for (qsizetype start = open + 1, at = start; open >= 0 && at < name.size(); ++at) {
        const QChar letter = name[at];
        if (depth == 0 && (letter == ',' || letter == '>')) {
            parts.arguments << name.mid(start, at - start).trimmed();
            start = at + 1;
            if (letter == '>') {
                parts.tail = name.mid(start);
                return parts;
            }
        } else {
            depth += letter == '<' || letter == '(' ? 1 : letter == '>' || letter == ')' ? -1 : 0;
        }
    }
    return {name};
}

bool areAllAlike(const QStringList& texts) {
    return texts.count(texts.front()) == texts.size();
}

QStringList differingParts(const QStringList& names, int depth);

/// They have one head, and equally many arguments.
QStringList differingArguments(const std::vector<TemplateParts>& namesakes, int depth) {
    const auto column = [&](const auto& part) {
        QStringList texts;
        std::ranges::transform(namesakes, std::back_inserter(texts), part);
        return texts;
    };
    std::vector<QStringList> kept(namesakes.size());
    for (qsizetype place = 0; place < namesakes.front().arguments.size(); ++place) {
        const QStringList given = column([place](const TemplateParts& parts) { return parts.arguments[place]; });
        const QStringList shown =
            areAllAlike(given) ? QStringList(given.size(), "…") : differingParts(given, depth + 1);
        for (qsizetype index = 0; index < shown.size(); ++index) {
            if (shown[index] != "…" || kept[index].isEmpty() || kept[index].back() != "…") {
                kept[index] << shown[index];
            }
        }
    }
    const bool keepsTail = !areAllAlike(column(&TemplateParts::tail));
    QStringList names;
    for (std::size_t index = 0; index < namesakes.size(); ++index) {
        const TemplateParts& parts = namesakes[index];
        names << (parts.arguments.isEmpty() ? parts.head : parts.head + '<' + kept[index].join(", ") + '>') +
                     (keepsTail ? parts.tail : QString());
    }
    return names;
}

QStringList differingParts(const QStringList& names, int depth) {
    constexpr int deepest = 16;
    std::map<std::pair<QString, qsizetype>, std::pair<std::vector<TemplateParts>, std::vector<qsizetype>>> groups;
    for (qsizetype index = 0; index < names.size() && depth < deepest; ++index) {
        const TemplateParts parts = templatePartsOf(names[index]);
        auto& [namesakes, places] = groups[{parts.head, parts.arguments.size()}];
        namesakes.push_back(parts);
        places.push_back(index);
    }
    QStringList result = names;
    for (const auto& [key, group] : groups) {
        const QStringList shown = differingArguments(group.first, depth);
        for (qsizetype index = 0; index < shown.size(); ++index) {
            result[group.second[index]] = shown[index];
        }
    }
    return result;
}

/// Where the shorter forms of different names are one, those names keep their longer forms.
QStringList unlessAmbiguous(QStringList shorter, const QStringList& longer) {
    std::map<QString, std::set<QString>> meanings;
    for (qsizetype index = 0; index < shorter.size(); ++index) {
        meanings[shorter[index]].insert(longer[index]);
    }
    for (qsizetype index = 0; index < shorter.size(); ++index) {
        shorter[index] = meanings[shorter[index]].size() > 1 ? longer[index] : shorter[index];
    }
    return shorter;
}

} // namespace

QStringList tellApart(const QStringList& names) {
    constexpr qsizetype longestWhole = 32;
    static const QRegularExpression qualifiers(R"(^void |\b\w++::|\(anonymous namespace\)::)");
    const auto isLong = [](const QString& name) { return name.size() > longestWhole; };
    if (std::ranges::none_of(names, isLong)) {
        return names;
    }
    QStringList bare = names;
    for (QString& name : bare) {
        name = isLong(name) ? name.remove(qualifiers) : name;
    }
    bare = unlessAmbiguous(bare, names);
    QStringList shown = differingParts(bare, 0);
    for (qsizetype index = 0; index < names.size(); ++index) {
        shown[index] = isLong(bare[index]) ? shown[index] : bare[index];
    }
    return unlessAmbiguous(shown, bare);
}

QString breakable(QString text) {
    static const QRegularExpression pieces(R"((\W|_|\w{0,23}?[a-z](?=[A-Z])|\w{24}))");
    return text.replace(pieces, "\\1\u200b");
}

} // namespace heddle::ui
