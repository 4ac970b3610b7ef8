//! Numbers as people write them: with a decimal point or comma, thousands separators, and a unit.

use std::borrow::Cow;

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::value::Value;

/// A cell's number, and the text after it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Written {
    pub reading: Reading,
    pub suffix: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Reading {
    /// With the decimal mark that it shows the file to use, if it shows any.
    Sure(f64, Option<char>),
    /// Such as 1,300: `mark` may be the decimal mark or part the thousands.
    Either { mark: char, decimal: f64 },
}

impl Reading {
    /// What it may mean in a file with this decimal mark; if that is not known, the larger first.
    pub fn meanings(self, decimal_mark: Option<char>) -> Vec<f64> {
        match self {
            Self::Sure(value, _) => vec![value],
            Self::Either { mark, decimal } => {
                let both = [((decimal * 1000.0).round(), false), (decimal, true)].into_iter();
                both.filter(|&(_, is_decimal)| decimal_mark.is_none_or(|own| (own == mark) == is_decimal))
                    .map(|(value, _)| value)
                    .collect()
            }
        }
    }
}

/// `None` if the cell does not start with a number.
pub(super) fn read(value: &Value) -> Option<Written> {
    let text = match value {
        Value::Empty | Value::Broken(_) => return None,
        Value::Number(number) => return Some(Written { reading: Reading::Sure(*number, None), suffix: String::new() }),
        // Digits and units may be typed at full width.
        Value::Text(text) => text.trim_start_matches('\'').nfkc().collect::<String>(),
    };
    let text = text.as_str();
    if let Some(inches) = feet_and_inches(text) {
        return Some(Written { reading: Reading::Sure(inches, None), suffix: "in".into() });
    }
    let is_spacer = |letter: char| letter.is_whitespace() || matches!(letter, '\'' | '’');
    let end = text
        .find(|letter: char| !(letter.is_ascii_digit() || is_spacer(letter) || ".,+-".contains(letter)))
        .unwrap_or(text.len());
    let digits = text[..end].trim_end_matches(is_spacer);
    let suffix = text[digits.len()..].trim().to_owned();
    if let Some(number) =
        text.replace(',', ".").parse().ok().filter(|_| !digits.is_empty() && suffix.starts_with(['e', 'E']))
    {
        return Some(Written { reading: Reading::Sure(number, None), suffix: String::new() });
    }

    let marks: Vec<char> =
        digits.chars().filter(|&letter| is_spacer(letter) || letter == '.' || letter == ',').collect();
    let groups: Vec<_> = digits.split(|letter| marks.contains(&letter)).collect();
    let with_decimals =
        || format!("{}.{}", groups[..groups.len() - 1].concat(), groups[groups.len() - 1]).parse::<f64>().ok();
    let other = |mark: char| [('.', ','), (',', '.')].into_iter().find(|pair| pair.0 == mark).map(|pair| pair.1);
    let reading = match marks[..] {
        [] => Reading::Sure(digits.parse().ok()?, None),
        [mark @ ('.' | ',')] if in_thousands(&groups) => Reading::Either { mark, decimal: with_decimals()? },
        [first, ..] if marks.iter().all(|&mark| mark == first) && in_thousands(&groups) => {
            Reading::Sure(groups.concat().parse().ok()?, other(first))
        }
        [ref before @ .., mark @ ('.' | ',')]
            if !before.contains(&mark) && in_thousands(&groups[..groups.len() - 1]) =>
        {
            Reading::Sure(with_decimals()?, Some(mark))
        }
        _ => return None,
    };
    Some(Written { reading, suffix })
}

/// Whether the marks between these groups of digits can be thousands marks.
pub fn in_thousands(groups: &[&str]) -> bool {
    let lead = groups[0].trim_start_matches(['+', '-']);
    groups.len() == 1
        || (1..=3).contains(&lead.len()) && !lead.starts_with('0') && groups[1..].iter().all(|group| group.len() == 3)
}

/// The inches in `19' 4"` or `24 ft 6 in`.
fn feet_and_inches(text: &str) -> Option<f64> {
    let (feet, rest) = text.split_once(['\'', '’', '′']).or_else(|| text.split_once("ft"))?;
    let inches = rest
        .strip_suffix(['"', '”'])
        .or_else(|| rest.strip_suffix("′′"))
        .or_else(|| rest.strip_suffix("''"))
        .or_else(|| rest.strip_suffix("in"))?;
    let inches = inches.trim_matches([' ', '-']).parse().ok().filter(|inches| (0.0..12.0).contains(inches));
    inches.zip(feet.trim().parse::<u32>().ok()).map(|(inches, feet): (f64, _)| 12.0 * f64::from(feet) + inches)
}

/// The sizes in "562 x 235 x 361 cm". A unit after the last is that of all that have none.
pub(super) fn size_parts(cell: &Value) -> Vec<Value> {
    let text = cell.to_string();
    let parts = text.splitn(3, ['x', 'X', '×', '*', '＊']).map(Value::text).collect_vec();
    let unit = parts.last().and_then(read).map(|last| last.suffix).unwrap_or_default();
    let with_unit = |part: Value| match read(&part) {
        Some(own) if own.suffix.is_empty() => Value::text(&format!("{part} {unit}")),
        _ => part,
    };
    parts.into_iter().map(with_unit).collect()
}

/// The decimal mark that the cells agree on, if any shows one.
pub(super) fn decimal_mark<'a>(cells: impl Iterator<Item = Cow<'a, Value>>) -> Option<char> {
    let mut shown =
        cells.filter_map(|cell| if let Reading::Sure(_, mark) = read(&cell)?.reading { mark } else { None });
    shown.all_equal_value().ok()
}
