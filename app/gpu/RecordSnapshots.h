#pragma once

#include "app/gpu/RecordMerger.h"

namespace heddle::recorder {

/// Waits for the launch that a snapshot is wanted of, and takes it. It says on standard error what came of that.
class SnapshotTaker {
public:
    /// `folder` is that of Protocol.h.
    SnapshotTaker(std::filesystem::path folder, std::filesystem::path recording)
        : m_folder(std::move(folder)), m_recording(std::move(recording)) {}

    /// It replaces an order that is still open. Throws Error.
    void order(SnapshotOrder order);
    /// Serves each process that has paused.
    void serve(SpoolMerger& merger);
    /// Once the program has ended. False if an order came to nothing.
    bool finish() const;

private:
    void offer(const Descriptor& link, SpoolMerger& merger);

    std::filesystem::path m_folder;
    std::filesystem::path m_recording;
    Descriptor m_socket;
    std::optional<SnapshotOrder> m_order;
    std::uint32_t m_orders = 0;
    /// The graphs that came to the launch, and were not the one.
    std::vector<std::string> m_others;
    bool m_hasFailed = false;
};

} // namespace heddle::recorder
