//! "Did you mean".

/// How many unknown names in one chart are worth a suggestion. Each costs a pass over all the known
/// names, so a front end that stops here stays linear.
pub const MOST_SUGGESTIONS: usize = 50;

/// In characters. The distance takes quadratic time, and nobody mistypes a longer name.
const LONGEST: usize = 100;

/// The known name that `name` is most likely a slip for.
///
/// Case and the space around `name` are ignored. One character in three may be added, dropped,
/// changed or swapped with the next. A tie goes to the name that sorts first.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let is_short = |text: &&str| text.chars().nth(LONGEST).is_none();
    let name = Some(name.trim()).filter(is_short)?.to_lowercase();
    let distance = |it: &'a str| (strsim::osa_distance(&name, &it.to_lowercase()), it);
    let (distance, nearest) = known.into_iter().filter(is_short).map(distance).min()?;
    (distance <= name.chars().count().div_ceil(3)).then_some(nearest)
}
