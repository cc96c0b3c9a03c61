#include "engine/formats/codegen/Term.h"

#include <utility>

namespace heddle::exporting {
namespace {

using Binding = Term::Binding;

std::string boundAtLeast(const Term& term, Binding needed) {
    return term.binding < needed ? fmt::format("({})", term.text) : term.text;
}

Term infix(const Term& left, std::string_view mark, const Term& right, Binding binding, bool isReal) {
    const Binding tighter = binding == Binding::Sum ? Binding::Product : Binding::Sign;
    return {left.language, fmt::format("{} {} {}", boundAtLeast(left, binding), mark, boundAtLeast(right, tighter)),
            isReal, binding};
}

Term divideTerms(const Term& left, const Term& right) {
    if (left.language == Language::Python || left.isReal || right.isReal) {
        return infix(left, "/", right, Binding::Product, true);
    }
    const Term divisor = right.value ? literalTerm(Language::Cpp, Number::real(toDouble(*right.value)))
                                     : Term{Language::Cpp, fmt::format("static_cast<double>({})", right.text), true};
    return infix(left, "/", divisor, Binding::Product, true);
}

Term callTerm(Operator operation, const Term& left, const Term& right, bool isReal) {
    using enum Operator;
    const std::string operands = operandCount(operation) == 2 ? left.text + ", " + right.text : left.text;
    const bool rounds = operation == Ceil || operation == Floor;
    const bool keepsType = operation == Abs || operation == Min || operation == Max || operation == Remainder;
    const std::string_view name = operation == Remainder ? "fmod" : spell(operation);
    std::string text;
    if (left.language == Language::Python) {
        text = fmt::format("{}{}({})", keepsType && operation != Remainder ? "" : "math.", name, operands);
        text = operation == Remainder && !isReal ? fmt::format("int({})", text) : text;
    } else if (operation == Min || operation == Max) {
        text = fmt::format("std::{}<{}>({})", name, isReal ? "double" : "std::int64_t", operands);
    } else {
        text = fmt::format("std::{}({})", name, operands);
        text = rounds ? fmt::format("std::llround({})", text) : text;
    }
    return {left.language, text, keepsType ? isReal : !rounds};
}

} // namespace

Term literalTerm(Language language, const Number& number) {
    const bool isReal = std::holds_alternative<double>(number.value);
    std::string text = toText(number);
    if (isReal && text.find_first_of(".e") == std::string::npos) {
        text += ".0";
    } else if (language == Language::Cpp && std::holds_alternative<std::uint64_t>(number.value)) {
        text += 'U';
    } else if (language == Language::Cpp && number == Number::integer(INT64_MIN)) {
        text = "INT64_MIN";
    }
    return {language, text, isReal, text.starts_with('-') ? Binding::Sign : Binding::Whole, number};
}

Term combine(Operator operation, const Term& left, const Term& right) {
    using enum Operator;
    const bool isUnary = operandCount(operation) == 1;
    if (left.value && (isUnary || right.value)) {
        const Expression literals =
            isUnary ? Expression{*left.value, operation} : Expression{*left.value, *right.value, operation};
        return literalTerm(left.language, evaluate(literals, {}));
    }
    const bool isReal = left.isReal || (!isUnary && right.isReal);
    switch (operation) {
    case Add:
    case Subtract:
        return right.is(0) ? left : infix(left, spell(operation), right, Binding::Sum, isReal);
    case Multiply:
        // The index of a repeat leaves such factors.
        if (left.is(1) || (left.is(0) && !isReal)) {
            return left.is(1) ? right : left;
        }
        return right.is(1) ? left : infix(left, "*", right, Binding::Product, isReal);
    case Divide:
        return divideTerms(left, right);
    case Negate:
        return {left.language, '-' + boundAtLeast(left, Binding::Whole), isReal, Binding::Sign};
    case Remainder:
        // Python's % takes the sign of its right operand.
        return left.language == Language::Cpp && !isReal ? infix(left, "%", right, Binding::Product, false)
                                                         : callTerm(operation, left, right, isReal);
    default:
        return callTerm(operation, left, right, isReal);
    }
}

Term quotient(const Term& left, const Term& right) {
    if (left.value && right.value) {
        return combine(Operator::Floor, combine(Operator::Divide, left, right), {});
    }
    return right.is(1) ? left
                       : infix(left, left.language == Language::Cpp ? "/" : "//", right, Binding::Product, false);
}

Term wholeTerm(const Term& term) {
    if (!term.isReal) {
        return term;
    }
    if (term.value) {
        return combine(Operator::Floor, term, {});
    }
    const std::string_view check = term.language == Language::Cpp ? "exactly<std::int64_t>" : "whole_number";
    return {.language = term.language, .text = fmt::format("{}({})", check, term.text), .unchecked = term.text};
}

std::string addend(const Term& term) {
    return boundAtLeast(term, Binding::Product);
}

Term translate(Language language, const Expression& expression,
               const std::function<Term(const std::string&)>& constantTerm) {
    std::vector<Term> stack;
    for (const auto& item : expression) {
        if (const auto* operation = std::get_if<Operator>(&item)) {
            const Term right = stack.back();
            stack.resize(stack.size() + 1 - operandCount(*operation));
            stack.back() = combine(*operation, stack.back(), right);
        } else if (const auto* use = std::get_if<ConstantUse>(&item)) {
            stack.push_back(constantTerm(use->name));
        } else {
            stack.push_back(literalTerm(language, std::get<Number>(item)));
        }
    }
    return stack.back();
}

} // namespace heddle::exporting
