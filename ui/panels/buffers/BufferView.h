#pragma once

#include "ui/panels/buffers/BufferImage.h"
#include "ui/panels/buffers/BufferPlot.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QTableView>

namespace heddle::ui {

/// One buffer as statistics, a plot or an image, and a table of its elements.
class BufferView : public QWidget {
public:
    /// Its parts are called NAMETable, NAMEPlot and so on. `save` is called for its Save button.
    BufferView(const QString& name, std::function<void()> save);

    /// `remark` follows the statistics. The table keeps its place if the buffer has the same name.
    void display(BufferPair buffers, const QString& remark = {});
    const BufferPair& shown() const { return m_shown; }
    /// Above and under the plot.
    void addVerdict(QLayout* verdict) { m_middle->insertLayout(1, verdict); }
    void showNotes(QStringList notes);
    bool listsElement(std::uint64_t element) const { return std::cmp_less(element, m_model.rowCount()); }
    void goToElement(std::uint64_t element);

private:
    void setUpTable();
    void showViews();

    BufferPair m_shown;
    bool m_prefersPlot = false;
    BufferTable m_model;
    BufferPlot* m_plot = new BufferPlot;
    BufferImage* m_image = new BufferImage;
    QTableView* m_table = new QTableView;
    QLabel* m_statistics;
    QLabel* m_note;
    QPushButton* m_nextChange;
    QPushButton* m_switch;
    QVBoxLayout* m_middle;
};

/// Asks for a .npy or raw file. Empty if the user cancels.
QString askBufferFile(QWidget* parent, const std::filesystem::path& folder, const QString& name);

} // namespace heddle::ui
