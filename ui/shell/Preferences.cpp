#include "ui/shell/Preferences.h"

#include "ui/widgets/Boxes.h"
#include "ui/widgets/Widgets.h"

#include <QActionGroup>
#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QMenu>
#include <QSettings>

namespace heddle::ui {
namespace {

constexpr auto themeKey = "theme";
constexpr auto textSizeKey = "textSize";
constexpr std::array textSizes{90, 100, 115, 130, 150};

/// Both in the order of ThemeMode.
QStringList themeNames() {
    return {"system", "dark", "light"};
}

QStringList themeLabels() {
    return {QMenu::tr("As the system"), QMenu::tr("Dark"), QMenu::tr("Light")};
}

void chooseTheme(int index) {
    theme().setMode(static_cast<ThemeMode>(index));
    QSettings().setValue(themeKey, themeNames().at(index));
}

void chooseTextSize(int index) {
    theme().setTextSize(textSizes.at(index));
    QSettings().setValue(textSizeKey, textSizes.at(index));
}

void addChoice(QFormLayout& form, const QString& label, const QStringList& choices, int current, void (*choose)(int)) {
    auto* box = new QComboBox;
    box->setAccessibleName(label);
    box->addItems(choices);
    box->setCurrentIndex(current);
    QObject::connect(box, &QComboBox::activated, box, choose, Qt::QueuedConnection);
    form.addRow(label, box);
}

} // namespace

void applySavedPreferences() {
    const QSettings settings;
    if (const qsizetype saved = themeNames().indexOf(settings.value(themeKey).toString()); saved >= 0) {
        theme().setMode(static_cast<ThemeMode>(saved));
    }
    if (const int saved = settings.value(textSizeKey).toInt(); std::ranges::count(textSizes, saved) > 0) {
        theme().setTextSize(saved);
    }
}

void fillThemeMenu(QMenu& menu) {
    auto* choices = new QActionGroup(&menu);
    for (const QString& label : themeLabels()) {
        const auto index = static_cast<int>(choices->actions().size());
        choices->addAction(menu.addAction(label, &menu, [index] { chooseTheme(index); }))->setCheckable(true);
    }
    QObject::connect(&menu, &QMenu::aboutToShow, choices,
                     [choices] { choices->actions().at(static_cast<qsizetype>(theme().mode()))->setChecked(true); });
}

void showPreferences(QWidget& window) {
    QDialog dialog(&window);
    identify(&dialog, "preferences", QDialog::tr("Preferences"));
    dialog.setWindowTitle(QDialog::tr("Preferences"));
    QStringList sizes;
    for (const int percent : textSizes) {
        sizes << QString("%1%").arg(percent);
    }
    auto* form = new QFormLayout;
    form->setHorizontalSpacing(spacing::margin);
    addChoice(*form, QDialog::tr("Theme"), themeLabels(), static_cast<int>(theme().mode()), chooseTheme);
    addChoice(*form, QDialog::tr("Text size"), sizes,
              static_cast<int>(std::ranges::find(textSizes, theme().textSize()) - textSizes.begin()), chooseTextSize);
    QPushButton* close = makeButton(QDialog::tr("Close"), "preferences.close", Role::Primary, [&] { dialog.accept(); });
    constexpr int margin = spacing::margin;
    columnLayout(&dialog, {margin, margin, margin, margin}, 12,
                 {form, makeLabel(QDialog::tr("Changes apply at once, to every window."), TextStyle::Small, Role::Dim),
                  rowLayout(nullptr, {}, 0, {Gap{260}, Spring{1}, close})})
        ->setSizeConstraint(QLayout::SetFixedSize);
    dialog.exec();
}

} // namespace heddle::ui
