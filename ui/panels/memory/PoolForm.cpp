#include "ui/panels/memory/PoolForm.h"

#include "ui/model/Workbench.h"
#include "ui/panels/memory/SizeText.h"
#include "ui/widgets/Boxes.h"
#include "ui/widgets/Text.h"

#include <QFormLayout>

namespace heddle::ui {

PoolForm::PoolForm(Runner& runner)
    : m_runner(runner),
      m_kind(makeWrappedLabel()),
      m_settings(new QWidget),
      m_threshold(identify(new QLineEdit, "releaseThreshold", tr("Release threshold"))),
      m_limit(identify(new QLineEdit, "sizeLimit", tr("Size limit"))),
      m_followsEvents(makeCheckBox(
          tr("Reuse across event dependencies"), "followsEvents", [this](bool) { send(); },
          "CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES")),
      m_opportunistic(makeCheckBox(
          tr("Reuse frees that have completed"), "opportunistic", [this](bool) { send(); },
          "CU_MEMPOOL_ATTR_REUSE_ALLOW_OPPORTUNISTIC")),
      m_addsDependencies(makeCheckBox(
          tr("Add dependencies in order to reuse"), "addsDependencies", [this](bool) { send(); },
          "CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES")),
      m_make(makeButton(tr("New pool"), "makePool", Role::Link, [this] { emit poolRequested(); })),
      m_destroy(makeButton(tr("Destroy"), "destroyPool", Role::Link,
                           [this] { m_runner.take(step::DestroyPool{m_source.id}); })) {
    m_threshold->setToolTip(
        tr("At a synchronisation the pool gives back what it reserves beyond this. “max” keeps all."));
    m_limit->setToolTip(tr("A limit is fixed when a pool is made, so changing it makes the pool again, and it must be "
                           "empty. Only a pool of your own has one."));
    m_limit->setPlaceholderText(tr("the system's"));

    auto* form = new QFormLayout(m_settings);
    form->setContentsMargins({});
    form->setVerticalSpacing(spacing::tight);
    for (QLineEdit* field : {m_threshold, m_limit}) {
        form->addRow(makeLabel(field->accessibleName(), TextStyle::Body, Role::Dim), field);
        connect(field, &QLineEdit::editingFinished, this, &PoolForm::send);
    }
    form->insertRow(1, identify(m_prediction, "thresholdPrediction", tr("What the threshold would do")));
    m_prediction->hide();
    for (QCheckBox* box : {m_followsEvents, m_opportunistic, m_addsDependencies}) {
        form->addRow(box);
    }
    columnLayout(
        this, {spacing::margin, spacing::tight, spacing::margin, spacing::tight}, spacing::tight,
        {rowLayout(nullptr, {}, spacing::margin, {m_make, m_destroy, Spring{}}), m_settings, m_kind, Spring{}});
}

void PoolForm::refresh(const SourceDescribed& source, bool hasGpu, bool isChangeable) {
    const bool isAnother = std::exchange(m_source, source).id != source.id;
    const bool isMadeByUser = source.kind == SourceKind::OwnedPool && source.id != bufferPool;
    m_make->setEnabled(hasGpu);
    m_destroy->setEnabled(isChangeable && isMadeByUser);
    m_settings->setVisible(source.kind != SourceKind::GraphAllocator);
    m_hasGpu = hasGpu;
    m_threshold->setEnabled(isChangeable || !hasGpu);
    m_limit->setEnabled(isChangeable && source.kind == SourceKind::OwnedPool);
    for (QCheckBox* box : {m_followsEvents, m_opportunistic, m_addsDependencies}) {
        box->setEnabled(isChangeable);
    }
    if (isAnother || hasGpu || !m_threshold->isModified()) {
        showOrHideText(m_prediction,
                       hasGpu ? QString()
                              : tr("Type a threshold to see what it would keep. The other settings need a GPU."));
    }
    m_kind->setVisible(source.kind != SourceKind::OwnedPool);
    m_kind->setText(source.kind == SourceKind::PoolView
                        ? tr("Heddle only looks at this pool. It does not own it.")
                        : tr("Graph memory is no pool, and has no settings. Choose a pool, or make one."));
    // Until the driver has answered, the form shows what was asked.
    if (!m_runner.isIdle() && !isAnother) {
        return;
    }
    const auto showSize = [isAnother](QLineEdit* field, const QString& text) {
        if (isAnother || !field->isModified()) {
            field->setText(text);
        }
    };
    showSize(m_threshold, exactSizeText(source.settings.releaseThreshold));
    showSize(m_limit, source.settings.sizeLimit == Bytes{} ? QString() : exactSizeText(source.settings.sizeLimit));
    m_followsEvents->setChecked(source.settings.followsEvents);
    m_opportunistic->setChecked(source.settings.opportunistic);
    m_addsDependencies->setChecked(source.settings.addsDependencies);
}

QString PoolForm::predictionFor(Bytes threshold) const {
    Bytes peak;
    const auto& sources = m_runner.workbench().history().sources();
    if (const auto source = sources.find(m_source.id); source != sources.end()) {
        for (const History::Sample& sample : source->second.samples) {
            peak = std::max(peak, sample.counters.reserved);
        }
    }
    if (peak == Bytes{}) {
        return tr("Predicted: a synchronisation would give back only unused memory beyond this threshold.");
    }
    return threshold >= peak
               ? tr("Predicted: a synchronisation would keep all %1 that the pool reserved.").arg(qt(peak))
               : tr("Predicted: of the %1 that the pool reserved, a synchronisation would give back what "
                    "is unused beyond %2.")
                     .arg(qt(peak), qt(threshold));
}

void PoolForm::send() {
    if (qobject_cast<QLineEdit*>(sender()) != nullptr && !m_threshold->isModified() && !m_limit->isModified()) {
        return;
    }
    const auto threshold = parseSize(m_threshold->text());
    const auto limit = m_limit->text().trimmed().isEmpty() ? Bytes{} : parseSize(m_limit->text());
    if (!threshold || !limit) {
        m_runner.workbench().setRefusal(badSizeMessage((threshold ? m_limit : m_threshold)->text()));
        return;
    }
    if (!m_hasGpu) {
        m_runner.workbench().setRefusal({});
        showOrHideText(m_prediction, predictionFor(*threshold));
        return;
    }
    m_threshold->setModified(false);
    m_limit->setModified(false);
    m_runner.take(step::ConfigurePool{m_source.id,
                                      {*threshold, *limit, m_followsEvents->isChecked(), m_opportunistic->isChecked(),
                                       m_addsDependencies->isChecked()}});
}

} // namespace heddle::ui
