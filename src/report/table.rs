use crate::wording::{one_line, rounded_sum, thousands};

/// Text stays text and numbers stay numbers, in whatever form a table is written.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell {
    #[default]
    Empty,
    Text(String),
    /// With the decimals that are shown.
    Number(f64, u8),
    /// An id or a frame: a number that takes no thousands separator.
    Code(i64),
}

impl Cell {
    pub fn number(value: impl Into<Option<f64>>, decimals: u8) -> Self {
        value.into().map_or(Self::Empty, |value| Self::Number(rounded_sum(value, decimals.into()), decimals))
    }

    pub fn is_number(&self) -> bool {
        matches!(self, Self::Number(..) | Self::Code(_))
    }
}

/// As people read it.
impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Text(text) => f.write_str(&one_line(text)),
            Self::Code(code) => code.fmt(f),
            Self::Number(value, decimals) => {
                let fraction = format!("{:.*}", usize::from(*decimals), value.abs().fract());
                write!(
                    f,
                    "{}{}{}",
                    if *value < 0.0 { "-" } else { "" },
                    thousands(value.abs() as usize),
                    &fraction[1..]
                )
            }
        }
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        if text.is_empty() { Self::Empty } else { Self::Text(text) }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<&String> for Cell {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Number(count as f64, 0)
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Empty, Into::into)
    }
}

/// A row of cells from values of mixed types.
macro_rules! row {
    ($($cell:expr),* $(,)?) => { vec![$($crate::report::Cell::from($cell)),*] };
}
pub(super) use row;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
    pub total: Option<Vec<Cell>>,
    pub notes: Vec<String>,
}

impl Table {
    pub(super) fn new<C: Into<String>>(
        title: impl Into<String>,
        columns: impl IntoIterator<Item = C>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        let columns = columns.into_iter().map(Into::into).collect();
        Self { title: title.into(), columns, rows: rows.into_iter().collect(), ..Self::default() }
    }

    pub(super) fn with_total(self, total: Vec<Cell>) -> Self {
        Self { total: Some(total), ..self }
    }

    pub(super) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// For paper, where room is short.
    pub fn without_empty_columns(mut self) -> Self {
        for column in (1..self.columns.len()).rev().filter(|_| !self.rows.is_empty()).collect::<Vec<_>>() {
            if self.rows.iter().all(|row| row[column] == Cell::Empty) {
                self.columns.remove(column);
                self.rows.iter_mut().chain(&mut self.total).for_each(|row| drop(row.remove(column)));
            }
        }
        self
    }

    pub fn all_rows(&self) -> impl Iterator<Item = &Vec<Cell>> {
        self.rows.iter().chain(&self.total)
    }

    /// Such columns are set flush right.
    pub fn is_numeric(&self, column: usize) -> bool {
        self.all_rows().take(200).any(|row| row[column].is_number())
    }
}
