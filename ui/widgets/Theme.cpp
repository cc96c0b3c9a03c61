#include "ui/widgets/Theme.h"

#include "ui/widgets/StyleSheet.h"

#include <QApplication>
#include <QPalette>
#include <QPointer>
#include <QStyleFactory>
#include <QWidget>

// Resources in a static library are linked only when named, and only from the global namespace.
static void linkIcons() {
    Q_INIT_RESOURCE(icons);
}

namespace heddle::ui {
namespace {

const Colours& paletteColours(bool dark) {
    static const Colours darkColours{.canvas = 0x14171c,
                                     .panel = 0x1b1f26,
                                     .card = 0x242a33,
                                     .line = 0x323a46,
                                     .text = 0xe4e8ee,
                                     .dim = 0x8d97a6,
                                     .accent = 0x5aa9ff,
                                     .onAccent = 0x0e1620,
                                     .selection = 0x283d57,
                                     .pdl = 0xffb547,
                                     .fault = 0xff6b6b,
                                     .warning = 0xe6d75a,
                                     .good = 0x56d185,
                                     .kernel = 0x5aa9ff,
                                     .copy = 0x3ec9a7,
                                     .set = 0x7fd1e0,
                                     .memory = 0xb78cf2,
                                     .host = 0xe88fb0,
                                     .conditional = 0xd9c76e,
                                     .neutral = 0x9aa5b8};
    static const Colours lightColours{.canvas = 0xeff2f6,
                                      .panel = 0xf9fafc,
                                      .card = 0xffffff,
                                      .line = 0xd2d8e1,
                                      .text = 0x1b212b,
                                      .dim = 0x5d6878,
                                      .accent = 0x1b6fd6,
                                      .onAccent = 0xffffff,
                                      .selection = 0xd5e5fa,
                                      .pdl = 0xb86400,
                                      .fault = 0xd12f35,
                                      .warning = 0x857400,
                                      .good = 0x1a8a4a,
                                      .kernel = 0x2377dd,
                                      .copy = 0x0c8a6c,
                                      .set = 0x17879e,
                                      .memory = 0x8250d0,
                                      .host = 0xc4467a,
                                      .conditional = 0x8f7a12,
                                      .neutral = 0x667286};
    return dark ? darkColours : lightColours;
}

QFont makeFont(int pixels, QFont::Weight weight, bool mono = false) {
    QFont font;
    font.setFamilies(mono ? QStringList{"JetBrains Mono", "DejaVu Sans Mono"} : QStringList{"Inter", "DejaVu Sans"});
    font.setStyleHint(mono ? QFont::Monospace : QFont::SansSerif);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    // Unhinted text keeps its width under zoom, and colour fringes would end up in screenshots.
    font.setHintingPreference(QFont::PreferNoHinting);
    font.setStyleStrategy(QFont::NoSubpixelAntialias);
    return font;
}

using Fonts = std::array<QFont, 8>;

/// In the order of TextStyle.
Fonts makeFonts(int percent) {
    const auto scaled = [percent](int pixels) { return qRound(pixels * percent / 100.0); };
    return {makeFont(scaled(13), QFont::Normal),   makeFont(scaled(13), QFont::DemiBold),
            makeFont(scaled(12), QFont::Normal),   makeFont(scaled(12), QFont::DemiBold),
            makeFont(scaled(11), QFont::DemiBold), makeFont(scaled(15), QFont::DemiBold),
            makeFont(scaled(30), QFont::DemiBold), makeFont(scaled(13), QFont::Normal, true)};
}

Fonts& currentFonts() {
    static Fonts fonts = makeFonts(100);
    return fonts;
}

/// Gives the font the new size of the style that had its size, and keeps what else its widget has changed.
QFont resized(QFont font, const Fonts& before) {
    const auto* const style = std::ranges::find(before, font.pixelSize(), &QFont::pixelSize);
    if (style != before.end()) {
        font.setPixelSize(currentFonts().at(style - before.begin()).pixelSize());
    }
    return font;
}

QPalette paletteOf(const Colours& colours) {
    QPalette palette(colours.card, colours.panel);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText,
                            QPalette::HighlightedText}) {
        palette.setColor(role, colours.text);
        palette.setColor(QPalette::Disabled, role, mix(colours.dim, colours.panel, 0.3));
    }
    palette.setColor(QPalette::Base, colours.canvas);
    palette.setColor(QPalette::AlternateBase, mix(colours.panel, colours.card, 0.5));
    palette.setColor(QPalette::ToolTipBase, colours.card);
    palette.setColor(QPalette::PlaceholderText, colours.dim);
    palette.setColor(QPalette::Highlight, colours.selection);
    palette.setColor(QPalette::Link, colours.accent);
    palette.setColor(QPalette::Mid, colours.line);
    return palette;
}

} // namespace

Theme::Theme(QObject* parent) : QObject(parent) {
    linkIcons();
    const bool hasDesktop = QApplication::platformName() != "offscreen" && QApplication::platformName() != "minimal";
    m_systemIsDark = !hasDesktop || QApplication::palette().color(QPalette::Window).lightnessF() < 0.5;
    QApplication::setStyle(QStyleFactory::create("Fusion"));
    QApplication::setFont(fontOf(TextStyle::Body));
    apply();
}

void Theme::setMode(ThemeMode mode) {
    const bool wasDark = isDark();
    m_mode = mode;
    if (isDark() != wasDark) {
        apply();
        emit changed();
    }
}

void Theme::setTextSize(int percent) {
    if (std::exchange(m_textSize, percent) == percent) {
        return;
    }
    const Fonts before = std::exchange(currentFonts(), makeFonts(percent));
    std::vector<std::pair<QPointer<QWidget>, QFont>> ownFonts;
    for (QWidget* widget : QApplication::allWidgets()) {
        if (widget->testAttribute(Qt::WA_SetFont)) {
            ownFonts.emplace_back(widget, resized(widget->font(), before));
        }
    }
    QApplication::setFont(fontOf(TextStyle::Body));
    apply();
    for (const auto& [widget, font] : ownFonts) {
        if (widget) {
            widget->setFont(font);
        }
    }
    emit changed();
}

void Theme::apply() const {
    const Colours& current = paletteColours(isDark());
    QApplication::setPalette(paletteOf(current));
    qApp->setStyleSheet(styleSheetFor(current));
}

Theme& theme() {
    static auto* const instance = new Theme(qApp);
    return *instance;
}

const Colours& colours() {
    return paletteColours(theme().isDark());
}

const QFont& fontOf(TextStyle style) {
    return currentFonts().at(static_cast<std::size_t>(style));
}

QColor kindColour(Kind kind) {
    switch (kind) {
    case Kind::Kernel:
    case Kind::Call:
        return colours().kernel;
    case Kind::Memcpy:
        return colours().copy;
    case Kind::Memset:
        return colours().set;
    case Kind::Host:
        return colours().host;
    case Kind::Alloc:
    case Kind::Free:
        return colours().memory;
    case Kind::Conditional:
        return colours().conditional;
    case Kind::Empty:
    case Kind::EventRecord:
    case Kind::EventWait:
    case Kind::Child:
    case Kind::Other:
        break;
    }
    return colours().neutral;
}

QString kindLabel(Kind kind) {
    constexpr std::array labels{"Kernel",       "Memcpy",     "Memset",   "Host function", "Empty",
                                "Event record", "Event wait", "Allocate", "Free",          "Child graph",
                                "Conditional",  "Other",      "Call"};
    static_assert(labels.size() == spellings(Kind{}).size());
    return labels.at(static_cast<std::size_t>(kind));
}

QColor severityColour(Severity severity) {
    if (severity == Severity::Note) {
        return colours().dim;
    }
    return severity == Severity::Error ? colours().fault : colours().warning;
}

QColor withAlpha(QColor colour, double alpha) {
    colour.setAlphaF(static_cast<float>(alpha));
    return colour;
}

QColor mix(const QColor& from, const QColor& to, double share) {
    const auto blend = [share](int a, int b) { return qRound(a + (b - a) * share); };
    return {blend(from.red(), to.red()), blend(from.green(), to.green()), blend(from.blue(), to.blue())};
}

} // namespace heddle::ui
