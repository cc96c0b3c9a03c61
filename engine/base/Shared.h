#pragma once

#include <memory>
#include <utility>

namespace heddle {

/// An immutable value whose copies share storage. It makes a copy of a document cheap enough to serve as an undo
/// record and to hand to another thread.
template <class T>
class Shared {
public:
    Shared() : Shared(T{}) {}
    Shared(T value) : m_value(std::make_shared<T>(std::move(value))) {}

    const T& operator*() const { return *m_value; }
    const T* operator->() const { return m_value.get(); }

    /// Detaches from every other copy. Do not keep the result past the next copy of this object.
    T& edit() {
        m_value = std::make_shared<T>(*m_value);
        return *m_value;
    }

    bool operator==(const Shared& other) const { return m_value == other.m_value || *m_value == *other.m_value; }

private:
    std::shared_ptr<T> m_value;
};

} // namespace heddle
