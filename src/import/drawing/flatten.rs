//! Every entity of the model space, with its blocks unfolded, as lines in metres.

use std::collections::{BTreeMap, HashMap};

use dxf::entities::{Entity, EntityType, Insert};
use glam::{DAffine3, DMat3, DVec3, dvec3};
use itertools::Itertools;

use super::curve::{self, Spline};
use super::{Drawing, DrawingError};
use crate::geometry::{Point, point};
use crate::progress::Progress;
use crate::wording::thousands;

const MOST_ENTITIES: usize = 2_000_000;
const MOST_POINTS: usize = 10_000_000;
const MOST_NESTING: usize = 64;

/// A closed one ends on its first point.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub layer: usize,
    pub points: Vec<Point>,
}

#[derive(Clone, Debug, Default)]
pub struct Tracing {
    /// Those that have paths.
    pub layers: Vec<String>,
    pub paths: Vec<Path>,
    /// The entities that make no outline, by type.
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
    blocks: HashMap<String, &'a dxf::Block>,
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
            blocks: self.dxf.blocks().map(|block| (block.name.to_uppercase(), block)).collect(),
            open_blocks: Vec::new(),
            layers: HashMap::new(),
            tracing: Tracing { passed_over: self.unread.clone(), ..Tracing::default() },
            entities: 0,
            points: 0,
            progress,
        };
        let count = self.dxf.entities().count();
        for (done, entity) in self.dxf.entities().enumerate().filter(|(_, entity)| !entity.common.is_in_paper_space) {
            progress.report(done, count)?;
            tracer.trace(entity, to_metres, "0")?;
        }
        Ok(tracer.tracing)
    }
}

fn place(p: &dxf::Point) -> DVec3 {
    dvec3(p.x, p.y, p.z)
}

fn vector(v: &dxf::Vector) -> DVec3 {
    dvec3(v.x, v.y, v.z)
}

/// An entity's own axes, from its extrusion direction, by DXF's "arbitrary axis algorithm".
fn own_axes(normal: &dxf::Vector) -> DAffine3 {
    let z = vector(normal).normalize_or(DVec3::Z);
    let x = if z.truncate().abs().max_element() < 1.0 / 64.0 { DVec3::Y } else { DVec3::Z }.cross(z).normalize();
    DAffine3::from_mat3(DMat3::from_cols(x, z.cross(x), z))
}

/// From `centre + major`, turning towards `minor`.
fn ellipse(to_sheet: DAffine3, centre: DVec3, [major, minor]: [DVec3; 2], from: f64, to: f64) -> Vec<Point> {
    let at = |angle: f64| to_sheet.transform_point3(centre + major * angle.cos() + minor * angle.sin()).truncate();
    let mut points = vec![at(from)];
    curve::flatten(&mut points, &at, curve::round(from, curve::sweep_between(from, to)));
    points
}

/// Each vertex comes with the bulge of the piece that starts at it: the tangent of a quarter of its arc.
fn polyline(to_sheet: DAffine3, vertices: Vec<(DVec3, f64)>, is_closed: bool) -> Vec<Point> {
    let on_sheet = |p: DVec3| to_sheet.transform_point3(p).truncate();
    let mut points = vertices.first().map(|first| on_sheet(first.0)).into_iter().collect_vec();
    for (&(from, bulge), &(to, _)) in vertices.iter().chain(vertices.first().filter(|_| is_closed)).tuple_windows() {
        if bulge.abs() > 1e-7 && points.len() < MOST_POINTS {
            let chord = (to - from).truncate();
            let centre = from.truncate() + chord / 2.0 + chord.perp() * (1.0 - bulge * bulge) / (4.0 * bulge);
            let at = |angle: f64| {
                on_sheet((centre + Point::from_angle(angle).rotate(from.truncate() - centre)).extend(from.z))
            };
            curve::flatten(&mut points, &at, curve::round(0.0, 4.0 * bulge.atan()));
            points.pop();
        }
        points.push(on_sheet(to));
    }
    points
}

fn spline(to_sheet: DAffine3, own: &dxf::entities::Spline) -> Option<Vec<Point>> {
    let spline = if own.control_points.is_empty() {
        let mut fit = own.fit_points.iter().map(place).collect_vec();
        let mut tangents = [&own.start_tangent, &own.end_tangent].map(|tangent| place(tangent).try_normalize());
        if own.is_closed() && fit.len() > 2 {
            fit.extend(Some(fit[0]).filter(|first| fit.last() != Some(first)));
            tangents = [tangents[0].or((fit[1] - fit[fit.len() - 2]).try_normalize()); 2];
        }
        Spline::through(&fit, tangents)?
    } else {
        let controls = own.control_points.iter().map(place).collect_vec();
        Spline::new(own.degree_of_curve.try_into().ok()?, own.knot_values.clone(), &controls, &own.weight_values)?
    };
    let at = |t: f64| to_sheet.transform_point3(spline.at(t)).truncate();
    let mut points = vec![at(spline.stops().next()?)];
    curve::flatten(&mut points, &at, spline.stops());
    points.extend(own.is_closed().then(|| points[0]));
    Some(points)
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
        let layer = if entity.common.layer == "0" { inherited } else { &entity.common.layer };
        let round = |radius: f64| [DVec3::X * radius, DVec3::Y * radius];
        let points = match &entity.specific {
            EntityType::Insert(insert) => return self.unfold(insert, to_sheet, layer),
            EntityType::Line(line) => {
                Some(polyline(to_sheet, vec![(place(&line.p1), 0.0), (place(&line.p2), 0.0)], false))
            }
            EntityType::Circle(own) => {
                Some(ellipse(to_sheet * own_axes(&own.normal), place(&own.center), round(own.radius), 0.0, 0.0))
            }
            EntityType::Arc(own) => {
                let (from, to) = (own.start_angle.to_radians(), own.end_angle.to_radians());
                Some(ellipse(to_sheet * own_axes(&own.normal), place(&own.center), round(own.radius), from, to))
            }
            EntityType::Ellipse(own) => {
                let major = vector(&own.major_axis);
                let minor = vector(&own.normal).normalize_or(DVec3::Z).cross(major) * own.minor_axis_ratio;
                // A full turn that was written with few digits falls a little short of one, or goes a little past.
                let is_whole = (own.end_parameter - own.start_parameter - std::f64::consts::TAU).abs() < 1e-3;
                Some(ellipse(
                    to_sheet,
                    place(&own.center),
                    [major, minor],
                    own.start_parameter,
                    if is_whole { own.start_parameter } else { own.end_parameter },
                ))
            }
            EntityType::LwPolyline(own) => {
                let vertices =
                    own.vertices.iter().map(|vertex| (dvec3(vertex.x, vertex.y, 0.0), vertex.bulge)).collect();
                Some(polyline(to_sheet * own_axes(&own.extrusion_direction), vertices, own.is_closed()))
            }
            EntityType::Polyline(own) if !own.is_polyface_mesh() && !own.is_3d_polygon_mesh() => {
                let on_curve = own.vertices().filter(|vertex| !vertex.is_spline_frame_control_point());
                let axes = if own.is_3d_polyline() { DAffine3::IDENTITY } else { own_axes(&own.normal) };
                Some(polyline(
                    to_sheet * axes,
                    on_curve.map(|vertex| (place(&vertex.location), vertex.bulge)).collect(),
                    own.is_closed(),
                ))
            }
            EntityType::Spline(own) => spline(to_sheet, own),
            _ => None,
        };
        match points
            .filter(|points| points.len() > 1 && points.iter().all(|p| p.is_finite() && p.abs().max_element() < 1e9))
        {
            Some(points) => self.add(layer, points),
            None => self.pass_over(kind(&entity.specific)),
        }
        self.count(0)
    }

    fn add(&mut self, layer: &str, points: Vec<Point>) {
        // Layer names are the same in either case.
        let layer = *self.layers.entry(layer.to_uppercase()).or_insert_with(|| {
            self.tracing.layers.push(self.drawing.decoded(layer));
            self.tracing.layers.len() - 1
        });
        self.points += points.len();
        self.tracing.paths.push(Path { layer, points });
    }

    fn unfold(&mut self, insert: &'a Insert, to_sheet: DAffine3, layer: &'a str) -> Result<(), DrawingError> {
        let Some(&block) = self.blocks.get(&insert.name.to_uppercase()) else {
            self.pass_over("INSERT of a missing block".into());
            return Ok(());
        };
        if self.open_blocks.contains(&block.name.as_str()) {
            return Err(DrawingError::BlockInItself(self.drawing.decoded(&block.name)));
        }
        if self.open_blocks.len() >= MOST_NESTING {
            return Err(DrawingError::TooLarge("64 blocks within one another"));
        }
        let (columns, rows) = (insert.column_count.max(1), insert.row_count.max(1));
        self.count(columns as usize * rows as usize - 1)?;
        let placed = own_axes(&insert.extrusion_direction) * DAffine3::from_translation(place(&insert.location));
        let turned = to_sheet * placed * DAffine3::from_rotation_z(insert.rotation.to_radians());
        let scale = DAffine3::from_scale(dvec3(insert.x_scale_factor, insert.y_scale_factor, insert.z_scale_factor));
        self.open_blocks.push(&block.name);
        for (column, row) in itertools::iproduct!(0..columns, 0..rows) {
            // An array's spacing is turned with the block, but not scaled.
            let offset =
                point(insert.column_spacing * f64::from(column), insert.row_spacing * f64::from(row)).extend(0.0);
            let inner = turned
                * DAffine3::from_translation(offset)
                * scale
                * DAffine3::from_translation(-place(&block.base_point));
            block.entities.iter().try_for_each(|entity| self.trace(entity, inner, layer))?;
        }
        self.open_blocks.pop();
        Ok(())
    }
}

/// The dxf crate keeps its own names for the types to itself, and its variants are named alike.
fn kind(entity: &EntityType) -> String {
    /// Takes the first word written to it, and then stops the formatting.
    struct FirstWord(String);
    impl std::fmt::Write for FirstWord {
        fn write_str(&mut self, word: &str) -> std::fmt::Result {
            self.0 = word.to_uppercase();
            Err(std::fmt::Error)
        }
    }
    let mut name = FirstWord(String::new());
    let _ = std::fmt::write(&mut name, format_args!("{entity:?}"));
    if name.0.ends_with("DIMENSION") { "DIMENSION".into() } else { name.0.replace("MODELPOINT", "POINT") }
}
