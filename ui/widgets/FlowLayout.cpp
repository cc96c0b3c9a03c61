#include "ui/widgets/FlowLayout.h"

#include "ui/widgets/TextSize.h"

#include <QLayout>

#include <algorithm>
#include <memory>
#include <span>
#include <vector>

namespace heddle::ui {
namespace {

class FlowLayout : public QLayout {
public:
    explicit FlowLayout(QWidget* owner) : QLayout(owner) {}
    /// A layout inside this one looks through the entries as it goes, so each leaves the list first.
    ~FlowLayout() override {
        while (!m_entries.empty()) {
            const std::unique_ptr<QLayoutItem> item = std::move(m_entries.back().item);
            m_entries.pop_back();
        }
    }
    Q_DISABLE_COPY_MOVE(FlowLayout)

    void add(const BoxItem& item) {
        if (item.widget != nullptr) {
            addWidget(item.widget);
        } else if (item.layout != nullptr) {
            addChildLayout(item.layout);
            addItem(item.layout);
        } else {
            addItem(new QSpacerItem(item.gap, 0));
        }
        const bool isSpring = m_entries.back().item->spacerItem() != nullptr && item.gap == 0;
        m_entries.back().stretch = isSpring ? std::max(item.stretch, 1) : item.stretch;
    }

    void addItem(QLayoutItem* item) override { m_entries.push_back({std::unique_ptr<QLayoutItem>(item)}); }
    int count() const override { return static_cast<int>(m_entries.size()); }
    QLayoutItem* itemAt(int index) const override {
        return index >= 0 && index < count() ? m_entries[index].item.get() : nullptr;
    }
    QLayoutItem* takeAt(int index) override {
        if (itemAt(index) == nullptr) {
            return nullptr;
        }
        QLayoutItem* item = m_entries[index].item.release();
        m_entries.erase(m_entries.begin() + index);
        return item;
    }

    Qt::Orientations expandingDirections() const override { return {}; }
    bool hasHeightForWidth() const override { return true; }
    int heightForWidth(int width) const override { return arrange({0, 0, width, 0}, false); }
    QSize sizeHint() const override {
        int width = 0;
        for (const Entry& entry : m_entries) {
            width += entry.item->sizeHint().width() + spacing();
        }
        return {width + contentsMargins().left() + contentsMargins().right(), minimumSize().height()};
    }
    QSize minimumSize() const override { return {0, heightForWidth(QWIDGETSIZE_MAX)}; }
    void setGeometry(const QRect& box) override {
        QLayout::setGeometry(box);
        arrange(box, true);
    }

private:
    struct Entry {
        std::unique_ptr<QLayoutItem> item;
        int stretch = 0;
    };

    struct Seat {
        QLayoutItem* item = nullptr;
        int stretch = 0;
        int width = 0;
    };

    std::vector<std::vector<Seat>> linesOf(int room) const {
        constexpr int leastStretched = 150;
        std::vector<std::vector<Seat>> lines(1);
        int taken = 0;
        for (const auto& [item, stretch] : m_entries) {
            const bool isSpace = item->spacerItem() != nullptr;
            const int natural = item->sizeHint().width();
            const int least =
                item->hasHeightForWidth() ? forText(2 * leastStretched) : std::min(natural, forText(leastStretched));
            const int width = std::min(room, stretch > 0 ? least : natural);
            if (!isSpace && item->isEmpty()) {
                continue;
            }
            if (!isSpace && taken > 0 && taken + width > room) {
                lines.emplace_back();
                taken = 0;
            }
            lines.back().push_back({item.get(), stretch, width});
            taken += width + (isSpace ? 0 : spacing());
        }
        return lines;
    }

    /// Returns the height of the line, which starts at the box's top.
    int arrangeLine(std::span<Seat> line, const QRect& box, bool moves) const {
        int spare = box.width() + spacing();
        int stretches = 0;
        for (const Seat& seat : line) {
            spare -= seat.width + (seat.item->spacerItem() != nullptr ? 0 : spacing());
            stretches += seat.stretch;
        }
        const auto heightOf = [](const Seat& seat) {
            return seat.item->hasHeightForWidth() ? seat.item->heightForWidth(seat.width)
                                                  : seat.item->sizeHint().height();
        };
        int height = 0;
        for (Seat& seat : line) {
            seat.width += std::max(spare, 0) / std::max(stretches, 1) * seat.stretch;
            height = std::max(height, heightOf(seat));
        }
        for (int x = box.left(); const Seat& seat : moves ? line : std::span<Seat>()) {
            seat.item->setGeometry({x, box.top() + (height - heightOf(seat)) / 2, seat.width, heightOf(seat)});
            x += seat.width + (seat.item->spacerItem() != nullptr ? 0 : spacing());
        }
        return height;
    }

    /// Returns the height that it takes.
    int arrange(const QRect& box, bool moves) const {
        constexpr int lineGap = 4;
        QRect rest = box - contentsMargins();
        for (std::vector<Seat>& line : linesOf(std::max(rest.width(), 0))) {
            rest.translate(0, arrangeLine(line, rest, moves) + lineGap);
        }
        return rest.top() - lineGap - box.top() + contentsMargins().bottom();
    }

    std::vector<Entry> m_entries;
};

} // namespace

QLayout* flowLayout(QWidget* owner, QMargins margins, int gap, BoxItems items) {
    auto* flow = new FlowLayout(owner);
    flow->setContentsMargins(margins);
    flow->setSpacing(gap == defaultGap ? spacing::normal : gap);
    for (const BoxItem& item : items) {
        flow->add(item);
    }
    return flow;
}

} // namespace heddle::ui
