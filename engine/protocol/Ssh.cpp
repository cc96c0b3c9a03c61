#include "engine/protocol/Ssh.h"

#include "engine/base/Error.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

namespace heddle {
namespace {

/// What ssh itself exits with.
constexpr int sshFailure = 255;
constexpr std::string_view absenceMark = "heddle-gpu-is-absent";
constexpr std::string_view copyFolder = "${XDG_DATA_HOME:-$HOME/.local/share}/heddle/gpu-" HEDDLE_VERSION;

/// The login shell may be fish or csh, so a script holds no single quote, backslash, "!" or newline.
std::vector<std::string> sshWith(const SshHost& host, Prompts prompts, const std::string& script) {
    // A silent connection is given up after 30 s. The user's forwardings would open ports, once for each process.
    std::vector<std::string> arguments{"-T", "-oRemoteCommand=none", "-oClearAllForwardings=yes",
                                       "-oServerAliveInterval=10", "-oServerAliveCountMax=3"};
    if (prompts == Prompts::Never && std::getenv("SSH_ASKPASS") == nullptr) {
        arguments.insert(arguments.end(), {"-oBatchMode=yes", "-oConnectTimeout=20"});
    }
    arguments.insert(arguments.end(), {"--", host.name(), fmt::format("sh -c '{}'", script)});
    return arguments;
}

/// What comes before them is a banner, or a shell's chatter.
std::string lastLines(std::string_view text, std::size_t count) {
    std::string lines;
    while (count > 0 && !text.empty()) {
        const std::size_t start = text.find_last_of("\r\n") + 1;
        if (start < text.size()) {
            lines.insert(0, std::string(text.substr(start)) + (lines.empty() ? "" : " "));
            --count;
        }
        text = text.substr(0, start == 0 ? 0 : start - 1);
    }
    std::ranges::replace_if(lines, [](unsigned char byte) { return byte < ' ' || byte == 0x7f; }, '?');
    return lines;
}

std::string quoting(std::string_view speaker, const SshEnd& end, std::size_t lines) {
    const std::string words = lastLines(end.said, lines);
    return words.empty() ? "" : fmt::format(" {} said: “{}”", speaker, words);
}

HostFailure explainNoLogin(const std::string& name, const SshEnd& end) {
    const std::string last = lastLines(end.said, 2);
    const auto says = [&](std::string_view words) { return last.find(words) != std::string::npos; };
    if (says("Host key verification failed")) {
        return {HostTrouble::UntrustedKey,
                fmt::format("The key of {0} is new to ssh, or has changed. Type “ssh {0}” in a terminal to check it.",
                            name)};
    }
    if (says("Permission denied (") || says("Too many authentication failures")) {
        return {HostTrouble::LoginRefused,
                fmt::format("{0} refused the login. Check that “ssh {0}” gets in with a key or an agent.{1}", name,
                            quoting("ssh", end, 1))};
    }
    return {HostTrouble::Unreachable, fmt::format("{} cannot be reached.{}", name, quoting("ssh", end, 1))};
}

} // namespace

SshHost::SshHost(std::string_view name) : m_name(name) {
    const auto isPlain = [](char letter) {
        return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
               (letter >= '0' && letter <= '9') || std::string_view("._-+@:/[]").find(letter) != std::string_view::npos;
    };
    const bool hidesOption =
        name.starts_with('-') || name.find("@-") != std::string_view::npos || name.find("/-") != std::string_view::npos;
    if (name.empty() || hidesOption || !std::ranges::all_of(name, isPlain)) {
        throw Error(fmt::format("“{}” is not a host. Give a name, user@name, or an alias from ~/.ssh/config, which is "
                                "also the place for ssh's options.",
                                name));
    }
}

std::vector<std::string> sshToRun(const SshHost& host, Prompts prompts, const std::vector<std::string>& words) {
    // Not exec: ssh would report a heddle-gpu that a signal ended as it reports a dropped connection.
    return sshWith(host, prompts,
                   fmt::format(R"sh(for p in "{}/bin/heddle-gpu" "$(command -v heddle-gpu)" )sh"
                               R"sh("$HOME/.local/bin/heddle-gpu"; do if [ -x "$p" ]; then "$p" {}; exit $?; fi; )sh"
                               R"sh(done; echo {} >&2; exit 127)sh",
                               copyFolder, fmt::join(words, " "), absenceMark));
}

std::vector<std::string> sshVariables(Prompts prompts) {
    // Otherwise ssh would ask on the terminal that the window was started from.
    const bool prefersAskpass = prompts == Prompts::Never && std::getenv("SSH_ASKPASS") != nullptr &&
                                std::getenv("SSH_ASKPASS_REQUIRE") == nullptr;
    return prefersAskpass ? std::vector<std::string>{"SSH_ASKPASS_REQUIRE=prefer"} : std::vector<std::string>();
}

std::vector<std::string> sshToInstall(const SshHost& host, Prompts prompts) {
    return sshWith(host, prompts,
                   fmt::format(R"sh(set -e; d="{}"; mkdir -p "${{d%/*}}"; t=$(mktemp -d "$d.XXXXXX"); )sh"
                               R"sh(tidy() {{ rm -rf "$t"; }}; trap tidy EXIT; trap "exit 1" HUP PIPE TERM; )sh"
                               R"sh(tar -xzomf - -C "$t"; "$t/bin/heddle-gpu" </dev/null >/dev/null; )sh"
                               R"sh(rm -rf "$d"; mv "$t" "$d")sh",
                               copyFolder));
}

HostFailure explainEnd(const SshHost& host, const SshEnd& end) {
    const std::string& name = host.name();
    if (end.status.value_or(sshFailure) == sshFailure) {
        return end.wasGreeted ? HostFailure{HostTrouble::Dropped, fmt::format("The connection to {} dropped.", name)}
                              : explainNoLogin(name, end);
    }
    if (end.wasGreeted) {
        return {};
    }
    if (end.said.find(absenceMark) != std::string::npos) {
        return {HostTrouble::NoPrograms, fmt::format("{} does not have Heddle's GPU programs.", name)};
    }
    return {HostTrouble::CannotStart, fmt::format("heddle-gpu did not start on {} (status {}).{}", name, *end.status,
                                                  quoting("The host", end, 2))};
}

HostFailure explainMissingSsh(const SshHost& host) {
    return {HostTrouble::NoSsh,
            fmt::format("Reaching {} needs ssh, which is not on the PATH. Install the OpenSSH client.", host.name())};
}

HostFailure explainOtherVersion(const SshHost& host, std::string_view version) {
    return {HostTrouble::OtherVersion, fmt::format("{} has version {} of Heddle's GPU programs, and this is Heddle {}.",
                                                   host.name(), lastLines(version, 1), HEDDLE_VERSION)};
}

HostFailure explainFailedInstall(const SshHost& host, const SshEnd& end) {
    if (end.status.value_or(sshFailure) == sshFailure) {
        return explainNoLogin(host.name(), end);
    }
    return {HostTrouble::CannotStart,
            fmt::format("The GPU programs could not be unpacked and started on {}, so nothing there has changed.{}",
                        host.name(), quoting("The host", end, 2))};
}

std::string adviceToInstall(const SshHost& host) {
    return fmt::format("This Heddle was built without them. Install Heddle {} on {}, with heddle-gpu on the PATH or in "
                       "~/.local/bin.",
                       HEDDLE_VERSION, host.name());
}

} // namespace heddle
