#include "analysis/promises/alias_tags.h"

enum { TAG_BASE, TAG_ACCESS, TAG_OFFSET };

static LLVMValueRef node_at(LLVMValueRef node, unsigned position)
{
    LLVMValueRef operand =
        position < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, position) : NULL;
    return operand && LLVMIsAMDNode(operand) ? operand : NULL;
}

static uint64_t number_at(LLVMValueRef node, unsigned position)
{
    LLVMValueRef operand =
        position < LLVMGetMDNodeNumOperands(node) ? LLVMGetOperand(node, position) : NULL;
    return operand && LLVMIsAConstantInt(operand) ? LLVMConstIntGetZExtValue(operand) : 0;
}

// The member of a struct that holds an offset, which becomes one into it; or a scalar's parent.
static LLVMValueRef step_into(LLVMValueRef type, uint64_t *offset)
{
    unsigned position = 1;
    while (position + 3 < LLVMGetMDNodeNumOperands(type) &&
           number_at(type, position + 3) <= *offset)
        position += 2;
    *offset -= number_at(type, position + 1);
    return node_at(type, position);
}

static LLVMValueRef common_ancestor(LLVMValueRef first, LLVMValueRef second)
{
    for (; first; first = node_at(first, 1))
        for (LLVMValueRef other = second; other; other = node_at(other, 1))
            if (other == first)
                return first;
    return NULL;
}

// Whether the way from the base of `outer` to its scalar, and on to the root, passes what `inner`
// accesses.
static bool may_contain(LLVMValueRef outer, LLVMValueRef inner, LLVMValueRef common)
{
    LLVMValueRef type = node_at(outer, TAG_BASE), scalar = node_at(outer, TAG_ACCESS),
                 base = node_at(inner, TAG_BASE);
    if (type == scalar && scalar == common)
        return true;
    for (uint64_t offset = number_at(outer, TAG_OFFSET); type; type = step_into(type, &offset))
        if (type == base)
            return offset == number_at(inner, TAG_OFFSET) || type == scalar ||
                   base == node_at(inner, TAG_ACCESS);
    return false;
}

// The types of clang's experimental format start with a node, and are taken to say nothing.
static bool is_path_tag(LLVMValueRef tag)
{
    return node_at(tag, TAG_BASE) && node_at(tag, TAG_ACCESS) &&
           !node_at(node_at(tag, TAG_ACCESS), 0);
}

bool type_tags_exclude(LLVMValueRef first, LLVMValueRef second)
{
    if (!first || !second || first == second || !is_path_tag(first) || !is_path_tag(second))
        return false;
    LLVMValueRef common = common_ancestor(node_at(first, TAG_ACCESS), node_at(second, TAG_ACCESS));
    return common && !may_contain(first, second, common) && !may_contain(second, first, common);
}

static bool lists(LLVMValueRef list, LLVMValueRef scope)
{
    for (unsigned i = 0; i < LLVMGetMDNodeNumOperands(list); i++)
        if (node_at(list, i) == scope)
            return true;
    return false;
}

// A scope's second operand is its domain.
static bool excludes_domain(LLVMValueRef scopes, LLVMValueRef excluded, LLVMValueRef domain)
{
    for (unsigned i = 0; i < LLVMGetMDNodeNumOperands(scopes); i++) {
        LLVMValueRef scope = node_at(scopes, i);
        if (scope && node_at(scope, 1) == domain && !lists(excluded, scope))
            return false;
    }
    return true;
}

bool scopes_exclude(LLVMValueRef scopes, LLVMValueRef excluded)
{
    for (unsigned i = 0; scopes && excluded && i < LLVMGetMDNodeNumOperands(scopes); i++) {
        LLVMValueRef scope = node_at(scopes, i);
        if (scope && excludes_domain(scopes, excluded, node_at(scope, 1)))
            return true;
    }
    return false;
}
