//! Labelled fields. A number is refused where it is typed, with the cause.

use egui::{ComboBox, Id, Key, Response, TextEdit, Ui};

use crate::geometry::{Gaps, Point, Side};
use crate::import::in_thousands;
use crate::import::{LengthUnit, Measure, WeightUnit};
use crate::model::{DeckIndex, Dimension, Quantity, Ship};
use crate::wording::{rounded, sentence};

const NUMBER_WIDTH: f32 = 64.0;

pub(super) struct Form<'a> {
    pub ui: &'a mut Ui,
    /// What is wrong with the text in any field.
    problem: Option<String>,
    /// Whether a value is handed on at each key, as a dialog wants, or only on leaving the field.
    is_live: bool,
    id: Id,
    /// How many controls it has so far. A control is known by its place, since a label is only for people.
    controls: u32,
}

/// Reads a decimal comma as a point.
pub(super) fn parse_number(text: &str) -> Result<Option<f64>, String> {
    let text = text.trim();
    let number = || text.replace(',', ".").replace('−', "-").parse().map_err(|_| format!("\"{text}\" is not a number"));
    (!text.is_empty()).then(number).transpose()
}

/// "1,200" is 1200, but "1,2" stays as it is.
fn without_thousands_marks(text: &str) -> String {
    let groups: Vec<_> = text.split([',', '.', ' ', '\'']).collect();
    if in_thousands(&groups) { groups.concat() } else { text.into() }
}

/// A figure may be typed with its unit, or with another of the same kind: "15 cm".
fn parse_quantity(text: &str, quantity: Quantity) -> Result<Option<f64>, String> {
    let figure = text.trim().trim_end_matches(char::is_alphabetic);
    let size = match (quantity.unit, &text.trim()[figure.len()..]) {
        (Dimension::Metres, unit) => LengthUnit::parse(unit).map(Measure::size),
        (Dimension::Tonnes, unit) => WeightUnit::parse(unit).map(Measure::size),
        _ => None,
    };
    // Kilograms, millimetres and a ship's own weights are written with thousands marks, and never to three decimals.
    let is_large =
        size.is_some_and(|size| size < 0.002) || [Quantity::SHIP_WEIGHT, Quantity::FREE_SURFACE].contains(&quantity);
    let figure = if size.is_some() { figure } else { text };
    let number = if is_large { parse_number(&without_thousands_marks(figure.trim())) } else { parse_number(figure) };
    Ok(number?.map(|own| size.map_or(own, |size| rounded(own * size, 6))))
}

impl Form<'_> {
    /// Lays out a dialog's fields, and says whether all of them hold good values.
    pub fn grid(ui: &mut Ui, id: &str, fields: impl FnOnce(&mut Form)) -> bool {
        Self::lay_out(ui, Id::unique(id), true, fields)
    }

    /// For fields that edit the plan directly. `subject` tells whose they are, so that no text outlives it.
    pub fn inspect(ui: &mut Ui, subject: impl std::hash::Hash + std::fmt::Debug, fields: impl FnOnce(&mut Form)) {
        Self::lay_out(ui, Id::unique(subject), false, fields);
    }

    fn lay_out(ui: &mut Ui, id: Id, is_live: bool, fields: impl FnOnce(&mut Form)) -> bool {
        let grid = egui::Grid::new(is_live.then_some(id)).num_columns(2).min_col_width(52.0).show(ui, |ui| {
            let mut form = Form { id: ui.scope_id().with(id), ui, problem: None, is_live, controls: 0 };
            fields(&mut form);
            form.problem
        });
        grid.inner.inspect(|problem| drop(ui.colored_label(ui.visuals().warn_fg_color, problem))).is_none()
    }

    fn next_id(&mut self) -> Id {
        self.controls += 1;
        self.id.with(self.controls)
    }

    /// A row with any controls beside its label.
    pub fn row<T>(&mut self, label: &str, controls: impl FnOnce(&mut Form) -> T) -> T {
        self.ui.label(label);
        let (is_live, id, problem) = (self.is_live, self.next_id(), self.problem.take());
        let row = self.ui.horizontal(|ui| {
            let mut form = Form { ui, problem, is_live, id, controls: 0 };
            (controls(&mut form), form.problem)
        });
        self.ui.end_row();
        self.problem = row.inner.1;
        row.inner.0
    }

    pub fn fact(&mut self, label: &str, text: impl Into<String>) {
        self.row(label, |form| form.ui.add(egui::Label::new(text.into()).wrap()));
    }

    /// A field that shows `shown` until it is typed in. Gives what `read` makes of the text, when that is due.
    pub fn field<T>(
        &mut self,
        name: &str,
        shown: String,
        width: f32,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Option<T> {
        let id = self.next_id();
        let typed: Option<String> = self.ui.data(|data| data.get_temp(id));
        let mut text = typed.clone().unwrap_or(shown);
        let response = named(self.ui.add(TextEdit::singleline(&mut text).id(id).desired_width(width)), name);
        if response.gained_focus() && width <= NUMBER_WIDTH {
            select_all(&response, &text);
        }
        if typed.is_none() && !response.changed() {
            return None;
        }
        let (value, has_left) = (read(&text), !response.has_focus());
        let is_dropped = !self.is_live && has_left && self.ui.input(|input| input.key_pressed(Key::Escape));
        self.ui.data_mut(|data| match is_dropped || has_left && value.is_ok() {
            true => data.remove::<String>(id),
            false => drop(data.insert_temp(id, text)),
        });
        match value {
            _ if is_dropped => None,
            Ok(value) => (self.is_live || has_left).then_some(value),
            Err(cause) => {
                self.ui.painter().rect_stroke(
                    response.rect,
                    4,
                    (1.5, self.ui.visuals().warn_fg_color),
                    egui::StrokeKind::Inside,
                );
                self.problem.get_or_insert(format!("{}: {cause}.", sentence(name)));
                None
            }
        }
    }

    /// Says whether the value was set. The field may be left empty only if it is `optional`.
    pub fn bare_number(&mut self, name: &str, value: &mut Option<f64>, quantity: Quantity, optional: bool) -> bool {
        let read = |text: &str| match parse_quantity(text, quantity)? {
            None if !optional => Err("a number is needed".into()),
            number => number.map(|number| quantity.admit(number)).transpose().map_err(|cause| cause.to_string()),
        };
        let shown = value.map(|value| rounded(value, 6).to_string()).unwrap_or_default();
        self.field(name, shown, NUMBER_WIDTH, read).map(|new| *value = new).is_some()
    }

    fn number_row(&mut self, label: &str, value: &mut Option<f64>, quantity: Quantity, optional: bool) -> bool {
        self.row(label, |form| {
            let is_set = form.bare_number(label, value, quantity, optional);
            form.ui.weak(quantity.unit.symbol());
            is_set
        })
    }

    pub fn optional(&mut self, label: &str, value: &mut Option<f64>, quantity: Quantity) -> bool {
        self.number_row(label, value, quantity, true)
    }

    pub fn number(&mut self, label: &str, value: &mut f64, quantity: Quantity) -> bool {
        let mut own = Some(*value);
        let is_set = self.number_row(label, &mut own, quantity, false);
        *value = own.unwrap_or(*value);
        is_set
    }

    /// A whole number, or none.
    pub fn count<T: std::str::FromStr + ToString>(&mut self, label: &str, value: &mut Option<T>, hint: &str) -> bool {
        let read = |text: &str| {
            let digits = without_thousands_marks(text.trim());
            let whole =
                || digits.parse().map_err(|_| format!("\"{}\" is not a whole number that fits here", text.trim()));
            (!text.trim().is_empty()).then(whole).transpose()
        };
        self.row(label, |form| {
            let new = form.field(label, value.as_ref().map(T::to_string).unwrap_or_default(), NUMBER_WIDTH, read);
            form.ui.weak(hint);
            new.map(|new| *value = new).is_some()
        })
    }

    /// Gives the first field of the first row the keyboard while nothing else has it.
    pub fn start_at_the_top(&mut self) {
        if self.ui.memory(|memory| memory.focused().is_none()) {
            self.ui.memory_mut(|memory| memory.request_focus(self.id.with(1_u32).with(1_u32)));
        }
    }

    pub fn text(&mut self, label: &str, value: &mut String) -> bool {
        self.row(label, |form| {
            let width = if form.is_live { 300.0 } else { 130.0 };
            form.field(label, value.clone(), width, |text| Ok(text.trim().to_owned())).map(|new| *value = new).is_some()
        })
    }

    pub fn optional_text(&mut self, label: &str, value: &mut Option<String>) {
        let mut text = value.clone().unwrap_or_default();
        if self.text(label, &mut text) {
            *value = Some(text).filter(|text| !text.is_empty());
        }
    }

    /// A dialog's main field, which has the keyboard from the start.
    pub fn first_text(&mut self, label: &str, value: &mut String) {
        self.row(label, |form| {
            let response = named(form.ui.add(TextEdit::singleline(value).desired_width(380.0)), label);
            if form.ui.memory(|memory| memory.focused().is_none()) {
                response.request_focus();
            }
        });
    }

    pub fn choice<T: PartialEq>(
        &mut self,
        label: &str,
        value: &mut T,
        options: impl IntoIterator<Item = (T, String)>,
    ) -> bool {
        self.row(label, |form| choose(form.ui, label, value, options))
    }

    /// Front, rear, left and right, in a row.
    pub fn gaps(&mut self, label: &str, gaps: &mut Gaps) {
        self.row(label, |form| {
            for (side, gap) in
                Side::ALL.into_iter().zip([&mut gaps.front, &mut gaps.rear, &mut gaps.left, &mut gaps.right])
            {
                let mut value = Some(*gap);
                form.ui.weak(side.name());
                form.bare_number(&format!("{label}, {}", side.name()), &mut value, Quantity::GAP, false);
                *gap = value.unwrap_or(*gap);
            }
            form.ui.weak("m");
        });
    }
}

/// A drop-down list. Says whether the choice changed.
pub(super) fn choose<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    value: &mut T,
    options: impl IntoIterator<Item = (T, String)>,
) -> bool {
    let options: Vec<_> = options.into_iter().collect();
    let current = options.iter().find(|(option, _)| option == value).map(|(_, text)| text.clone()).unwrap_or_default();
    let list =
        ComboBox::from_id_salt(ui.next_auto_id()).selected_text(current).width(120.0).height(320.0).truncate().show_ui(
            ui,
            |ui| {
                let mut chosen = None;
                for (option, text) in options {
                    if ui.selectable_label(option == *value, text).clicked() {
                        chosen = Some(option);
                    }
                }
                chosen
            },
        );
    named(list.response, name);
    list.inner.flatten().map(|chosen| *value = chosen).is_some()
}

/// Gives a control the name that a screen reader says.
pub(super) fn named(response: Response, name: &str) -> Response {
    response.ctx.accesskit_node_builder(response.id, |node| node.set_label(name));
    response
}

/// So that typing replaces a number.
fn select_all(field: &Response, text: &str) {
    use egui::text::{CCursor, CCursorRange};
    let mut state = TextEdit::load_state(&field.ctx, field.id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()))));
    state.store(&field.ctx, field.id);
}

/// Corners as `x y` or `x, y`, with a line break or a semicolon between them. With a space between x and y,
/// a decimal comma is read as a point.
pub(super) fn parse_points(text: &str) -> Result<Vec<Point>, String> {
    let corner = |(index, line): (usize, &str)| {
        let line = line.trim().trim_end_matches(',').trim_matches(['(', ')']);
        let words: Vec<_> = if line.contains(char::is_whitespace) {
            line.split_whitespace().collect()
        } else {
            line.split(',').collect()
        };
        let numbers: Vec<_> =
            words.iter().map(|word| parse_number(word.trim_end_matches(','))).collect::<Result<_, _>>()?;
        match numbers.into_iter().flatten().collect::<Vec<_>>()[..] {
            [x, y] => Ok(Point::new(x, y)),
            _ => Err(format!("corner {} needs an x and a y", index + 1)),
        }
    };
    text.split(['\n', ';']).filter(|line| !line.trim().is_empty()).enumerate().map(corner).collect()
}

pub(super) fn points_text(points: &[Point], between: &str) -> String {
    points.iter().map(|p| format!("{} {}", rounded(p.x, 6), rounded(p.y, 6))).collect::<Vec<_>>().join(between)
}

/// The decks to choose from, the top one first.
pub(super) fn deck_options(ship: &Ship) -> impl Iterator<Item = (DeckIndex, String)> {
    ship.decks_from_top().into_iter().map(|deck| (deck, ship.decks[deck].id.clone()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_read_as_planners_type_them() {
        for (text, metres) in [("0,15", 0.15), ("15 cm", 0.15), ("4,284mm", 4.284), ("4,284 m", 4.284)] {
            assert_eq!(parse_quantity(text, Quantity::GAP), Ok(Some(metres)), "{text}");
        }
        assert_eq!(parse_quantity("1,300 kg", Quantity::WEIGHT), Ok(Some(1.3)));
        assert!(parse_quantity("15 kg", Quantity::GAP).is_err());
        assert_eq!(["1,200", "1,2"].map(without_thousands_marks), ["1200", "1,2"]);
        assert_eq!(["0.500", "4284.125"].map(without_thousands_marks), ["0.500", "4284.125"]);
    }
}
