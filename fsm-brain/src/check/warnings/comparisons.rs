//! A comparison whose answer is known before the game runs.

use super::claim::range;
use crate::formula::{Number, compare};
use crate::key::BrainTypes;
use crate::syntax::condition::Comparison;

/// The warning about it, if any.
pub(in crate::check) fn doubt<G: BrainTypes>(
    sign: Comparison,
    [left, right]: [&Number<G>; 2],
) -> Option<String> {
    let is_exact = matches!(sign, Comparison::Equal | Comparison::Unequal);
    if is_exact && (left.reads_time() || right.reads_time()) {
        let advice = "compare it with `>=` or `<`, or use `after`";
        return Some(format!(
            "`time` moves in steps of a frame, so it is hardly ever exactly this: {advice}"
        ));
    }
    let (subject, sign, limit) = match (left.constant(), right.constant()) {
        (Some(a), Some(b)) => {
            let (answer, sign) = (compare(sign, a, b), sign.sign());
            let advice = "A var never changes: for a number that does, use `[memory]`";
            return Some(format!("this is `{a} {sign} {b}`, which is always {answer}. {advice}"));
        }
        (None, limit) => (left, sign, limit?),
        (limit, None) => (right, sign.mirrored(), limit?),
    };
    let [from, to] = range(sign, limit);
    let reason = match subject {
        _ if sign == Comparison::Unequal => return None,
        Number::Memory { slot, .. } if from > slot.most => format!("has a `max` of {}", slot.most),
        Number::Memory { slot, .. } if to < slot.least => format!("has a `min` of {}", slot.least),
        Number::Visits if sign == Comparison::Equal && to < 1.0 => "is 1 on the first visit".into(),
        _ => return None,
    };
    Some(format!("this is never true, since `{subject}` {reason}"))
}
