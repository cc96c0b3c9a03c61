#pragma once

#include "engine/model/KernelFacts.h"

#include <QColor>
#include <QFont>
#include <QObject>

namespace heddle::ui {

struct Colours {
    /// Behind graphs, plots, source and input fields.
    QColor canvas;
    QColor panel;
    QColor card;
    QColor line;
    QColor text;
    QColor dim;
    QColor accent;
    /// Text on the accent or on a kind's colour.
    QColor onAccent;
    /// Behind a selected row or selected text.
    QColor selection;
    /// Amber means PDL and nothing else.
    QColor pdl;
    QColor fault;
    QColor warning;
    QColor good;
    QColor kernel;
    QColor copy;
    QColor set;
    QColor memory;
    QColor host;
    QColor conditional;
    QColor neutral;
};

namespace spacing {
inline constexpr int tight = 4;
inline constexpr int normal = 8;
/// From a panel's border to its contents.
inline constexpr int margin = 16;
inline constexpr int radius = 6;
inline constexpr int rowHeight = 28;
} // namespace spacing

enum class TextStyle : std::uint8_t { Body, Strong, Small, SmallStrong, Heading, Title, Display, Mono };
enum class ThemeMode : std::uint8_t { System, Dark, Light };

/// Owns the application's palette, font and style sheet. A change repaints every widget, so only a widget that keeps
/// colours or icons needs to follow `changed`.
class Theme : public QObject {
    Q_OBJECT

public:
    ThemeMode mode() const { return m_mode; }
    void setMode(ThemeMode mode);
    bool isDark() const { return m_mode == ThemeMode::System ? m_systemIsDark : m_mode == ThemeMode::Dark; }
    /// A percentage of the usual size. A change reaches every widget whose font came from `fontOf`.
    int textSize() const { return m_textSize; }
    void setTextSize(int percent);

signals:
    void changed();

private:
    friend Theme& theme();
    explicit Theme(QObject* parent);
    void apply() const;

    ThemeMode m_mode = ThemeMode::System;
    int m_textSize = 100;
    bool m_systemIsDark = true;
};

/// The first call styles the application.
Theme& theme();
const Colours& colours();
const QFont& fontOf(TextStyle style);

QColor kindColour(Kind kind);
/// "Kernel", "Copy", "Event record".
QString kindLabel(Kind kind);
QColor severityColour(Severity severity);

QColor withAlpha(QColor colour, double alpha);
/// `share` of the way from `from` to `to`.
QColor mix(const QColor& from, const QColor& to, double share);

} // namespace heddle::ui
