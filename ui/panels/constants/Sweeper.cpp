#include "ui/panels/constants/Sweeper.h"

#include "engine/rules/Check.h"

namespace heddle::ui {
namespace {

/// The request, or why the rules refuse this value.
using PreparedPoint = std::variant<RunRequest, std::string>;

PreparedPoint preparePoint(const Sweeper::Plan& plan, const Number& value) {
    try {
        const Executable executable{.id = {1}, .version = withConstant(plan.document, plan.constant, value)};
        const std::vector<Finding> findings = check(executable.version, Topology(executable.graph()));
        if (const auto refusal = std::ranges::find_if(findings, preventsRun); refusal != findings.end()) {
            return refusal->message;
        }
        return runRequestFor(executable, plan.launches);
    } catch (const Error& error) {
        return error.what();
    }
}

} // namespace

Sweeper::Sweeper(QObject* parent) : QObject(parent) {
    connect(&m_process, &GpuProcess::received, this, &Sweeper::receive);
}

void Sweeper::start(Plan plan) {
    m_plan = std::move(plan);
    m_process.setMachine(m_plan.machine);
    m_points.clear();
    m_unavailable.clear();
    m_active = true;
    advance();
}

void Sweeper::stop() {
    m_active = false;
    m_preparing.cancel();
    // Also after the last point, since the process holds the buffers.
    m_process.stop({});
    emit changed();
}

void Sweeper::advance() {
    if (m_points.size() == m_plan.values.size()) {
        stop();
        return;
    }
    m_run.reset();
    const Number value = m_plan.values[m_points.size()];
    m_preparing.start([plan = m_plan, value] { return preparePoint(plan, value); },
                      [this, value](const PreparedPoint& prepared) {
                          if (const auto* request = std::get_if<RunRequest>(&prepared)) {
                              m_process.send(*request);
                          } else {
                              addPoint({.value = value, .problem = std::get<std::string>(prepared)});
                          }
                      });
    emit changed();
}

void Sweeper::receive(const Event& event) {
    if (!m_active) {
        emit changed();
        return;
    }
    if (RunPointer run = m_collector.add(event)) {
        m_run = std::move(run);
    }
    const Number value = m_plan.values[m_points.size()];
    const auto* failure = std::get_if<Failed>(&event);
    if (failure != nullptr && failure->kind == FailureKind::Unavailable) {
        m_unavailable = QString::fromStdString(failure->message);
        stop();
    } else if (failure != nullptr) {
        addPoint({.value = value, .problem = failure->message});
    } else if (std::holds_alternative<Done>(event)) {
        addPoint(m_run ? measuredPoint(value, *m_run)
                       : SweepPoint{.value = value, .problem = "The GPU process did not report the run."});
    }
}

void Sweeper::addPoint(SweepPoint point) {
    m_points.push_back(std::move(point));
    advance();
}

} // namespace heddle::ui
