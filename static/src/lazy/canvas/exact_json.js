/** Like JSON.parse, but a number that JavaScript would round keeps its digits for JSON.stringify. */
export function parseExactly(text) {
    return JSON.parse(text, (_key, value, context) => {
        const isRounded = typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER;
        return isRounded ? JSON.rawJSON(context.source) : value;
    });
}
