#pragma once

#include "engine/protocol/Machine.h"

#include <vector>

/// What to give the user's ssh so that it reaches heddle-gpu, and what it means when that ends. No document, file name
/// or command is ever among the arguments: those travel over the link.
namespace heddle {

/// Runs heddle-gpu there. `words` are Heddle's own, and need no quoting.
std::vector<std::string> sshToRun(const SshHost& host, Prompts prompts, const std::vector<std::string>& words);
/// Unpacks the archive of `heddle-gpu pack` from standard input. It replaces an earlier copy only once the new one
/// starts.
std::vector<std::string> sshToInstall(const SshHost& host, Prompts prompts);

/// What to add to its environment, each as NAME=VALUE.
std::vector<std::string> sshVariables(Prompts prompts);

struct HostFailure {
    HostTrouble trouble = HostTrouble::None;
    /// Whole sentences, on one line.
    std::string message;
};

struct SshEnd {
    /// Nothing if ssh was killed.
    std::optional<int> status;
    /// The end of its standard error.
    std::string said;
    bool wasGreeted = false;
};

/// The trouble is None if heddle-gpu itself ended, over a connection that held.
HostFailure explainEnd(const SshHost& host, const SshEnd& end);
HostFailure explainMissingSsh(const SshHost& host);
HostFailure explainOtherVersion(const SshHost& host, std::string_view version);
/// For an `sshToInstall` that failed.
HostFailure explainFailedInstall(const SshHost& host, const SshEnd& end);

/// The next step for a host that lacks this version's programs, when this Heddle has none to give.
std::string adviceToInstall(const SshHost& host);

} // namespace heddle
