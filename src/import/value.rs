//! What one cell of a list or a table holds.

const ERRORS: [&str; 12] = [
    "#REF!", "#N/A", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#BEZUG!", "#NV", "#WERT!", "#ZAHL!",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Value {
    #[default]
    Empty,
    /// Trimmed, and never empty.
    Text(String),
    /// A workbook's own number, which has no separators to misread.
    Number(f64),
    /// A spreadsheet's error, such as #REF!, or a formula that was saved without its value.
    Broken(String),
}

impl Value {
    pub fn text(text: &str) -> Self {
        match text
            .trim_matches(|letter: char| letter.is_whitespace() || matches!(letter, '\u{200B}' | '\u{FEFF}' | '\u{1A}'))
        {
            "" => Self::Empty,
            text if ERRORS.contains(&text) => Self::Broken(text.into()),
            text => Self::Text(text.into()),
        }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) | Self::Broken(text) => f.write_str(text),
            Self::Number(number) => number.fmt(f),
        }
    }
}
