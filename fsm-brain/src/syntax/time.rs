//! Times such as `"1.5s"`, `"1min 30s"` and `"12f"`, to the nearest nanosecond.

use std::time::Duration;

/// More digits of a fraction than these cannot change a nanosecond of a year, and would overflow.
const FRACTION_DIGITS: usize = 20;

#[derive(Clone, Copy, Debug)]
pub(crate) enum NoTime {
    Malformed,
    TooLong,
    NoFps,
}

pub(crate) fn parse(text: &str, fps: Option<f64>) -> Result<Duration, NoTime> {
    if text == "0" {
        return Ok(Duration::ZERO);
    }
    // In lower case, because `M` would be months.
    let (text, mut nanos) = (text.to_lowercase(), 0_u128);
    let mut rest = text.as_str();
    loop {
        let (number, after) = split_before(rest, char::is_alphabetic);
        let (unit, after) = split_before(after, |it| !it.is_alphabetic());
        let number: String = number.split_whitespace().collect();
        nanos = nanos.checked_add(term(&number, unit, fps)?).ok_or(NoTime::TooLong)?;
        rest = after.trim_start();
        if rest.is_empty() {
            let seconds = u64::try_from(nanos / 1_000_000_000).or(Err(NoTime::TooLong))?;
            return Ok(Duration::new(seconds, (nanos % 1_000_000_000) as u32));
        }
    }
}

fn split_before(text: &str, is_next: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(is_next).unwrap_or(text.len()))
}

/// In nanoseconds.
fn term(number: &str, unit: &str, fps: Option<f64>) -> Result<u128, NoTime> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let are_digits = whole.bytes().chain(fraction.bytes()).all(|it| it.is_ascii_digit());
    if !are_digits || number.is_empty() || number.ends_with('.') {
        return Err(NoTime::Malformed);
    }
    if matches!(unit, "f" | "frame" | "frames") {
        let frames: f64 = number.parse().or(Err(NoTime::Malformed))?;
        let time = Duration::try_from_secs_f64(frames / fps.ok_or(NoTime::NoFps)?);
        return Ok(time.or(Err(NoTime::TooLong))?.as_nanos());
    }
    // humantime knows the units, but cannot round, and panics on the largest sums.
    let unit = humantime::parse_duration(&["1", unit].concat()).or(Err(NoTime::Malformed))?;
    let unit = unit.as_nanos();
    let fraction = fraction.bytes().take(FRACTION_DIGITS);
    let (part, of) =
        fraction.fold((0, 1), |(part, of), it| (part * 10 + u128::from(it - b'0'), of * 10));
    let whole: u128 = if whole.is_empty() { 0 } else { whole.parse().or(Err(NoTime::TooLong))? };
    let nanos = whole.checked_mul(unit).and_then(|it| it.checked_add((part * unit + of / 2) / of));
    nanos.ok_or(NoTime::TooLong)
}
