#pragma once

#include <QImage>
#include <QTextBrowser>

#include <vector>

namespace heddle::ui {

/// Shows one file of the manual: a page in a column of readable width, or a picture as wide as the view. It follows no
/// link by itself.
class ManualView : public QTextBrowser {
    Q_OBJECT

public:
    ManualView();

    /// Scrolls to the heading that the fragment names.
    void showPage(const QUrl& page);
    /// Marks every place where one of the words stands.
    void markWords(const QStringList& words);
    /// Scrolls down, if need be, to the first mark that is not above the view.
    void revealMark();
    void scrollTo(int position);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;

private:
    struct Picture {
        int position = 0;
        QImage image;
    };

    void load();
    void fitColumn();
    void fitPictures(int width);

    QUrl m_page;
    QStringList m_words;
    std::vector<Picture> m_pictures;
    /// The column's width and the screen's scale that the pictures were made for.
    std::pair<int, double> m_picturesFit;
};

} // namespace heddle::ui
