//! Every entity of the model space, with its blocks unfolded, as lines in metres.

use std::collections::{BTreeMap, HashMap};

use glam::{DAffine3, DVec3, dvec3};
use itertools::Itertools;

use super::chain::JOIN;
use super::records::Record;
use super::source::Entity;
use super::{Drawing, DrawingError, entities};
use crate::geometry::{Point, Region};
use crate::progress::Progress;
use crate::wording::thousands;

const MOST_ENTITIES: usize = 2_000_000;
pub(super) const MOST_POINTS: usize = 10_000_000;
const MOST_NESTING: usize = 64;

/// A closed one ends on its first point.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub layer: usize,
    pub points: Vec<Point>,
}

impl Path {
    pub(super) fn is_closed(&self) -> bool {
        self.points[0].distance(self.points[self.points.len() - 1]) <= JOIN
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tracing {
    /// Those that have paths.
    pub layers: Vec<String>,
    pub paths: Vec<Path>,
    /// Whether the planner named the unit, and so vouches for the size.
    pub has_chosen_unit: bool,
    /// The entities that are left out, by type or by cause.
    pub passed_over: BTreeMap<String, usize>,
}

impl Tracing {
    /// "Passed over: 3 HATCH, 12 TEXT."
    pub fn passed_over_text(&self) -> Option<String> {
        let kinds = self.passed_over.iter().map(|(kind, &count)| format!("{} {kind}", thousands(count))).join(", ");
        (!kinds.is_empty()).then(|| format!("Passed over: {kinds}."))
    }
}

struct Tracer<'a> {
    drawing: &'a Drawing,

    /// The blocks that are being unfolded, outermost first.
    open_blocks: Vec<&'a str>,
    layers: HashMap<String, usize>,
    tracing: Tracing,
    entities: usize,
    points: usize,
    progress: &'a Progress,
}

impl Drawing {
    /// `unit` is the metres in one drawing unit, and overrides what the file says.
    pub fn trace(&self, unit: Option<f64>, progress: &Progress) -> Result<Tracing, DrawingError> {
        let to_metres = DAffine3::from_scale(DVec3::splat(unit.or(self.stated_unit()).ok_or(DrawingError::NoUnits)?));
        let mut tracer = Tracer {
            drawing: self,

            open_blocks: Vec::new(),
            layers: HashMap::new(),
            tracing: Tracing { has_chosen_unit: unit.is_some(), ..Tracing::default() },
            entities: 0,
            points: 0,
            progress,
        };
        for (done, entity) in self.entities.iter().enumerate() {
            progress.report(done, self.entities.len())?;
            tracer.trace(entity, to_metres, "0")?;
        }
        Ok(tracer.tracing)
    }
}

impl<'a> Tracer<'a> {
    fn count(&mut self, entities: usize) -> Result<(), DrawingError> {
        self.entities += entities;
        self.progress.go_on()?;
        match (self.entities, self.points) {
            (MOST_ENTITIES.., _) => Err(DrawingError::TooLarge("2,000,000 entities, with blocks unfolded")),
            (_, MOST_POINTS..) => Err(DrawingError::TooLarge("10,000,000 points, with curves flattened")),
            _ => Ok(()),
        }
    }

    fn pass_over(&mut self, kind: String) {
        *self.tracing.passed_over.entry(kind).or_default() += 1;
    }

    /// What is on layer 0 of a block takes the `inherited` layer of its insert.
    fn trace(&mut self, entity: &'a Entity, to_sheet: DAffine3, inherited: &'a str) -> Result<(), DrawingError> {
        self.count(1)?;
        let record = &entity.record;
        let layer = if matches!(record.text(8), "0" | "") { inherited } else { record.text(8) };
        let settings = self.drawing.layers.get(&layer.to_uppercase());
        // An insert on a layer that is off still shows what it has on other layers.
        let is_off = settings.is_some_and(|own| own.number(62) < 0.0) && record.kind != "INSERT";
        if is_off || settings.is_some_and(|own| own.has_flag(1)) {
            self.pass_over(format!("on the frozen or hidden layer {layer}"));
        } else if record.number(60) == 1.0 {
            self.pass_over("invisible".into());
        } else if record.kind == "INSERT" {
            self.unfold(record, to_sheet, layer)?;
        } else {
            let is_sound =
                |line: &Vec<Point>| line.len() > 1 && line.iter().all(|p| p.is_finite() && p.abs().max_element() < 1e9);
            match entities::lines(entity, to_sheet) {
                Some(lines) if !lines.is_empty() && lines.iter().all(is_sound) => {
                    lines.into_iter().for_each(|line| self.add(layer, line))
                }
                Some(_) => self.pass_over(format!("{} whose figures make no line", record.kind)),
                None => self.pass_over(record.kind.clone()),
            }
        }
        self.count(0)
    }

    fn add(&mut self, layer: &str, points: Vec<Point>) {
        // Layer names are the same in either case.
        let layer = *self.layers.entry(layer.to_uppercase()).or_insert_with(|| {
            self.tracing.layers.push(layer.into());
            self.tracing.layers.len() - 1
        });
        self.points += points.len();
        self.tracing.paths.push(Path { layer, points });
    }

    fn unfold(&mut self, insert: &'a Record, to_sheet: DAffine3, layer: &'a str) -> Result<(), DrawingError> {
        let Some(block) = self.drawing.blocks.get(&insert.text(2).to_uppercase()) else {
            self.pass_over(format!("INSERT of the missing block {}", insert.text(2)));
            return Ok(());
        };
        let name = block.record.text(2);
        if block.record.has_flag(4 | 8) && block.entities.is_empty() {
            self.pass_over(format!(
                "INSERT of {name}, which is in another file, {} (bind it, and save again)",
                block.record.text(1)
            ));
        }
        if self.open_blocks.contains(&name) {
            return Err(DrawingError::BlockInItself(name.into()));
        }
        if self.open_blocks.len() >= MOST_NESTING {
            return Err(DrawingError::TooLarge("64 blocks within one another"));
        }
        let [columns, rows] = [70, 71].map(|code| (insert.number(code) as u16).max(1));
        self.count(usize::from(columns) * usize::from(rows) - 1)?;
        let placed = entities::own_axes(insert) * DAffine3::from_translation(insert.point(10));
        let turned = to_sheet * placed * DAffine3::from_rotation_z(insert.number(50).to_radians());
        let scale = DAffine3::from_scale([41, 42, 43].map(|code| insert.number_or(code, 1.0)).into());
        self.open_blocks.push(name);
        for (column, row) in itertools::iproduct!(0..columns, 0..rows) {
            // An array's spacing is turned with the block, but not scaled.
            let offset = dvec3(insert.number(44) * f64::from(column), insert.number(45) * f64::from(row), 0.0);
            let inner = turned
                * DAffine3::from_translation(offset)
                * scale
                * DAffine3::from_translation(-block.record.point(10));
            let first = self.tracing.paths.len();
            block.entities.iter().try_for_each(|entity| self.trace(entity, inner, layer))?;
            if let Some(window) = self.drawing.clips.get(insert.text(5)).and_then(|clip| clip_window(clip, inner)) {
                self.clip(first, &window);
            }
        }
        self.open_blocks.pop();
        Ok(())
    }

    /// Leaves only as much of the paths from `first` on as is in a window.
    fn clip(&mut self, first: usize, window: &Region) {
        for path in self.tracing.paths.split_off(first) {
            let (layer, points) = (path.layer, &path.points);
            let parts = match path.is_closed() {
                true => entities::closed_lines(&Region::within(points).intersection(window)),
                false => window.parts_of_line(points),
            };
            if parts.is_empty() {
                self.pass_over("clipped away".into());
            }
            self.tracing.paths.extend(parts.into_iter().map(|points| Path { layer, points }));
        }
    }
}

/// On the sheet. Its corners are taken into the block's coordinates by the first of the two matrices that end it.
fn clip_window(clip: &Record, to_sheet: DAffine3) -> Option<Region> {
    let figures = clip.all(40).collect_vec();
    let matrix = figures.get(figures.len().checked_sub(24)?..).filter(|_| clip.number_or(71, 1.0) != 0.0)?;
    let corners = match clip.points(10)[..] {
        [a, b] => vec![a, dvec3(b.x, a.y, 0.0), b, dvec3(a.x, b.y, 0.0)],
        ref corners => corners.to_vec(),
    };
    let in_block = |p: DVec3| [0, 4, 8].map(|row| glam::DVec4::from_slice(&matrix[row..]).dot(p.extend(1.0)));
    let corners = corners.into_iter().map(|p| to_sheet.transform_point3(in_block(p).into()).truncate()).collect_vec();
    (corners.len() > 2 && corners.iter().all(|p| p.is_finite() && p.abs().max_element() < 1e9))
        .then(|| Region::within(&corners))
}
