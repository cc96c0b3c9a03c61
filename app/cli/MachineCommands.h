#pragma once

#include "app/cli/Commands.h"

namespace heddle::cli {

/// Lists the GPUs that --gpu chooses from.
Exit devicesCommand(const Machine& machine, Format format);
/// Copies the GPU programs to the machine's host.
Exit copyCommand(const Machine& machine);

/// For a subcommand: ssh may ask for a password if the user is at the terminal.
Prompts terminalPrompts();
/// The message with the command that mends it, if there is one.
std::string withRemedy(const std::string& message, const SshHost& host, HostTrouble trouble);

} // namespace heddle::cli
