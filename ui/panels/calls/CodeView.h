#pragma once

#include "engine/formats/codegen/Listing.h"

#include <QListView>

#include <functional>

namespace heddle::ui {

/// Shows a listing, and lights some of its lines. Only the lines in view are coloured, so its length costs little.
class CodeView : public QListView {
    Q_OBJECT

public:
    enum class Light : std::uint8_t { Selected, Hovered };

    CodeView();

    /// Keeps the place that is in view.
    void setListing(Listing listing);
    const Listing& listing() const;
    /// How many characters would fit on a line, beside a scroll bar.
    std::size_t columnsIn(int width) const;
    /// The CUDA functions that the code calls from that line on, each once.
    QStringList functionsFrom(std::size_t line) const;

    /// Lights the ranges that `isLit` picks.
    void light(Light light, const std::function<bool(const ListedRange&)>& isLit);
    /// Scrolls as little as it takes to show the longest selected range, or else its call and what precedes that.
    void revealSelected();
    void scrollToLine(std::size_t line);
    QString selectedText() const;

signals:
    /// The user clicked a line, or moved to it with the keys.
    void lineChosen(std::size_t line);
    void lineHovered(std::optional<std::size_t> line);

private:
    class Model;
    class Painter;

    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;

    Model* m_model;
};

} // namespace heddle::ui
