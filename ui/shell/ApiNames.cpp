#include "ui/shell/ApiNames.h"

#include <QHash>
#include <QRegularExpression>
#include <QStringList>

namespace heddle::ui {
namespace {

/// By the text of a menu command, the CUDA names for what it does or shows.
const QHash<QString, QString>& apiNamesByCommand() {
    static const QHash<QString, QString> names{
        {"Kernel", "cudaGraphAddKernelNode cudaLaunchKernel"},
        {"Host", "cudaGraphAddHostNode cudaLaunchHostFunc"},
        {"Memcpy", "cudaGraphAddMemcpyNode cudaMemcpy"},
        {"Memset", "cudaGraphAddMemsetNode cudaMemset"},
        {"Allocate", "cudaGraphAddMemAllocNode"},
        {"Free", "cudaGraphAddMemFreeNode"},
        {"Record", "cudaGraphAddEventRecordNode"},
        {"Wait", "cudaGraphAddEventWaitNode"},
        {"Empty", "cudaGraphAddEmptyNode"},
        {"Child", "cudaGraphAddChildGraphNode"},
        {"Call", "cudaStreamBeginCapture cublas cufft CUB CUTLASS"},
        {"If", "cudaGraphCondTypeIf cudaGraphConditionalHandleCreate cudaGraphSetConditional"},
        {"If / else", "cudaGraphCondTypeIf"},
        {"While", "cudaGraphCondTypeWhile cudaGraphConditionalHandleCreate cudaGraphSetConditional"},
        {"Switch", "cudaGraphCondTypeSwitch cudaGraphConditionalHandleCreate cudaGraphSetConditional"},
        {"Connect from left to right", "cudaGraphAddDependencies"},
        {"Delete", "cudaGraphDestroyNode cudaGraphRemoveDependencies"},
        {"Default", "cudaGraphDependencyTypeDefault"},
        {"Programmatic", "cudaGraphDependencyTypeProgrammatic cudaGraphKernelNodePortProgrammatic "
                         "cudaGridDependencySynchronize cudaTriggerProgrammaticLaunchCompletion PDL"},
        {"Launch order", "cudaGraphKernelNodePortLaunchCompletion CU_GRAPH_KERNEL_NODE_PORT_LAUNCH_ORDER"},
        {"New graph", "cudaGraphCreate"},
        {"Clone graph", "cudaGraphClone"},
        {"Open", "cudaGraphDebugDotPrint"},
        {"Run", "cudaGraphLaunch"},
        {"Executables",
         "cudaGraphInstantiate cudaGraphExec_t cudaGraphExecUpdate cudaGraphExecKernelNodeSetParams "
         "cudaGraphExecMemcpyNodeSetParams cudaGraphExecMemsetNodeSetParams cudaGraphExecHostNodeSetParams "
         "cudaGraphExecNodeSetParams cudaGraphNodeSetEnabled cudaGraphUpload"},
        {"Compare", "cudaGraphExecUpdate"},
        {"Streams",
         "cudaStreamBeginCapture cudaStreamEndCapture cudaStreamCaptureMode cudaStreamWaitEvent cudaEventRecord"},
        {"Memory", "cudaDeviceGraphMemTrim cudaDeviceGetGraphMemAttribute cudaMemPoolCreate cudaMemPoolTrimTo "
                   "cudaMemPoolSetAttribute cudaMallocAsync cudaFreeAsync cuMemAllocAsync cuMemFreeAsync"},
        {"Lifetimes", "cudaUserObject_t cudaUserObjectCreate cudaUserObjectRetain cudaUserObjectRelease "
                      "cudaGraphRetainUserObject cudaGraphReleaseUserObject cudaGraphExecDestroy"},
    };
    return names;
}

/// What the runtime's and the driver's spellings of a name have in common.
QString apiStem(const QString& name) {
    static const QRegularExpression spelling("^cu(da)?|[_ ()]");
    return name.toLower().remove(spelling);
}

} // namespace

QString apiNameMatching(const QString& query, const QString& command) {
    constexpr qsizetype minPartLength = 5;
    const QString wanted = apiStem(query);
    const QStringList names = apiNamesByCommand().value(QString(command).remove(u'…')).split(' ', Qt::SkipEmptyParts);
    for (const QString& name : names) {
        // The query may be a part of the name, or have a suffix such as WithFlags or _v2.
        const QString stem = apiStem(name);
        if (wanted.startsWith(stem) || (wanted.size() >= minPartLength && stem.contains(wanted))) {
            return name;
        }
    }
    return {};
}

} // namespace heddle::ui
