#pragma once

#include "engine/gpu/execute/HostFunction.h"
#include "engine/gpu/execute/Module.h"
#include "engine/predict/Journal.h"

namespace heddle::cuda {

/// What one version of one node's parameters points to. It keeps all of that alive.
struct Attachment {
    std::shared_ptr<Module> module;
    std::vector<std::shared_ptr<Storage>> buffers;
    std::shared_ptr<CUevent_st> event;
    std::shared_ptr<HostFunction> host;
};

/// One of Heddle's own references to a user object. It is empty for a node that needs no attachment.
class Reference {
public:
    Reference() = default;
    Reference(CUuserObject object, AttachmentId id) : m_object(object), m_id(id) {}

    AttachmentId id() const { return m_id; }
    CUuserObject object() const { return m_object.get(); }
    CUuserObject giveUp() { return m_object.release(); }

private:
    Owned<CUuserObject> m_object;
    AttachmentId m_id;
};

/// The attachments that were set on an executable's nodes. The driver retains user objects only through a graph, so an
/// executable gets one that owns this list, and launches in flight get it from the executable.
using Keeper = std::shared_ptr<std::vector<Reference>>;

/// A top-level graph, or a child graph node's copy of its graph.
struct GraphOwner {
    CUgraph graph = nullptr;
    OwnerId id;
};

/// Each attachment belongs to a user object. Its destructor, on the driver's thread, only puts it in a queue.
class Attachments {
public:
    explicit Attachments(Journal& journal);

    /// Call this before changing the graph. If the change fails, the reference goes out of scope and releases the
    /// attachment.
    Reference prepare(Attachment&& attachment, const Document& document, const Node& node);
    /// The attachment must be held by something else.
    Reference share(AttachmentId id) const;
    AttachmentId handOver(Reference reference, GraphOwner owner);
    void drop(GraphOwner owner, AttachmentId id);
    /// Makes the call while the graph retains a new user object that owns the keeper.
    void lend(const Keeper& keeper, CUgraph graph, const std::function<void()>& call);

    /// An empty one for zero.
    const Attachment& at(AttachmentId id) const;
    /// Those whose contents have not been destroyed yet.
    std::size_t live() const;

    /// Notes what the driver has released, and destroys it.
    void collect();
    /// Freeing memory and unloading code wait for the GPU, so they are put off while a launch is held.
    void setParking(bool parking) { m_parking = parking; }

private:
    struct Queue;
    struct Payload {
        /// Initialising it as an aggregate would clear it first, which shows in the time of a large build.
        Payload(const std::shared_ptr<Queue>& toJoin, AttachmentId number, Attachment&& contents, Keeper kept = {})
            : queue(toJoin), id(number), attachment(std::move(contents)), keeper(std::move(kept)) {}

        std::shared_ptr<Queue> queue;
        AttachmentId id;
        Attachment attachment;
        Keeper keeper;
        CUuserObject object = nullptr;
        Nanoseconds released{};
    };
    struct Queue {
        std::function<Nanoseconds()> clock;
        std::mutex mutex;
        std::vector<std::unique_ptr<Payload>> released;
    };

    /// The payloads of consecutive ids. A map with an entry for each would be a large part of the cost of building.
    using Page = std::array<const Payload*, 64>;
    static constexpr std::uint32_t pageSize = std::tuple_size_v<Page>;

    static void enqueue(void* payload);
    static Reference own(std::unique_ptr<Payload> payload);
    const Payload& payloadOf(AttachmentId id) const;
    void forget(AttachmentId id);

    Journal& m_journal;
    std::shared_ptr<Queue> m_queue = std::make_shared<Queue>();
    std::unordered_map<std::uint32_t, Page> m_live;
    std::vector<Attachment> m_parked;
    bool m_parking = false;
};

} // namespace heddle::cuda
