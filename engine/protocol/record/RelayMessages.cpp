#include "engine/protocol/record/RelayMessages.h"

#include "engine/formats/hrec/Frames.h"
#include "engine/protocol/Members.h"

namespace heddle::recorder::relay {

using heddle::fields;

void fields(auto& archive, Start& start) {
    archive(start.command, start.folder, start.environment, start.settings, start.title, start.snapshot);
}
void fields(auto& archive, HasMembers auto& message) {
    archiveMembers(archive, message);
}

std::string frame(const Message& message) {
    return makeFrame(encodeVariant(message), Compression::None);
}

std::optional<Message> Reader::next() {
    while (const auto payload = nextAfterGreeting()) {
        if (auto message = decodeVariant<Message>(*payload)) {
            return message;
        }
    }
    return std::nullopt;
}

} // namespace heddle::recorder::relay
