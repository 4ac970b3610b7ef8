//! Figures as people read them.

/// "3,736".
pub fn thousands(count: usize) -> String {
    match count / 1000 {
        0 => count.to_string(),
        higher => format!("{},{:03}", thousands(higher), count % 1000),
    }
}

/// "1 unit", "2 units".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// To `places` decimals, and never as -0.
pub fn rounded(value: f64, places: i32) -> f64 {
    let scale = 10_f64.powi(places);
    (value * scale).round() / scale + 0.0
}

/// For a total, which must round alike however it was added up: 751.75 may have come out as 751.749999.
pub fn rounded_sum(value: f64, places: i32) -> f64 {
    rounded(rounded(value, 6), places)
}

/// Two decimals, and a third where that is not zero: 0.297 must not read as 0.30.
pub fn decimals(value: f64) -> String {
    let text = format!("{:.3}", rounded(value, 3));
    text.strip_suffix('0').unwrap_or(&text).to_owned()
}

pub fn metres(length: f64) -> String {
    format!("{} m", decimals(length))
}

/// A sliver keeps enough digits not to read as nothing.
pub fn square_metres(area: f64) -> String {
    match area {
        100.0.. => format!("{} m²", thousands(area.round() as usize)),
        0.01.. => format!("{area:.2} m²"),
        0.0001.. => format!("{area:.4} m²"),
        _ => format!("{area:.6} m²"),
    }
}

/// "7,772.2".
pub fn tenths(value: f64) -> String {
    let tenths = (rounded_sum(value, 1) * 10.0).round() as usize;
    format!("{}.{}", thousands(tenths / 10), tenths % 10)
}

pub fn tonnes(weight: f64) -> String {
    format!("{} t", tenths(weight))
}

/// One line, for a label or a terminal: users' text may hold line breaks and control codes.
pub fn one_line(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'), " ")
}

/// With a capital first letter.
pub fn sentence(text: impl std::fmt::Display) -> String {
    let text = text.to_string();
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The first of 1, 2, 5, 10, 20 and so on that is at least `least`, for the ticks of a scale.
pub fn round_step(least: f64) -> f64 {
    let decade = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0].map(|step| step * decade).into_iter().find(|&step| step >= least).unwrap_or(10.0 * decade)
}

/// Whether each word of `search` is somewhere in `text`, in any case.
pub fn has_words(text: &str, search: &str) -> bool {
    let text = text.to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// "A, B or C". Past a dozen, the rest are counted.
pub fn listed(items: impl IntoIterator<Item = impl std::fmt::Display>, conjunction: &str) -> String {
    const MOST: usize = 12;
    let mut items = items.into_iter();
    let mut named: Vec<_> = items.by_ref().take(MOST).map(|item| item.to_string()).collect();
    if let more @ 1.. = items.count() {
        named.push(format!("{} more", thousands(more)));
    }
    match &named[..] {
        [first @ .., last] if !first.is_empty() => format!("{} {conjunction} {last}", first.join(", ")),
        _ => named.concat(),
    }
}

/// "2,140 t".
pub fn whole_tonnes(weight: f64) -> String {
    format!("{} t", thousands(weight.round() as usize))
}
