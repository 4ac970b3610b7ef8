//! The lines that one entity draws. The group codes are those of Autodesk's DXF reference.

use std::f64::consts::TAU;

use glam::{DAffine3, DMat3, DVec3, dvec3};
use itertools::Itertools;

use super::chain::JOIN;
use super::curve::{self, Spline};
use super::flatten::MOST_POINTS;
use super::records::Record;
use super::source::Entity;
use crate::geometry::{Point, Region};

/// Each on the sheet. A closed one ends on its first point. `None` if it is of a kind that makes no outline.
pub(super) fn lines(Entity { record, vertices }: &Entity, to_sheet: DAffine3) -> Option<Vec<Vec<Point>>> {
    let (centre, in_own_axes) = (record.point(10), to_sheet * own_axes(record));
    let circle = [DVec3::X, DVec3::Y].map(|axis| axis * record.number(40));
    let straight = |codes: &[u16]| codes.iter().map(|&code| (record.point(code), 0.0)).collect();
    let line = match record.kind.as_str() {
        "LINE" => polyline(to_sheet, straight(&[10, 11]), false),
        "CIRCLE" => ellipse(in_own_axes, centre, circle, 0.0, 0.0),
        "ARC" => ellipse(in_own_axes, centre, circle, record.number(50).to_radians(), record.number(51).to_radians()),
        "ELLIPSE" => {
            let minor = normal(record).cross(record.point(11)) * record.number_or(40, 1.0);
            ellipse(to_sheet, centre, [record.point(11), minor], record.number(41), record.number_or(42, TAU))
        }
        "SPLINE" => spline(to_sheet, record)?,
        // The third corner is opposite the first.
        "SOLID" | "TRACE" => {
            let corners: &[u16] = if record.all(13).next().is_some() { &[10, 11, 13, 12] } else { &[10, 11, 12] };
            polyline(in_own_axes, straight(corners), true)
        }
        "HATCH" => return hatch(in_own_axes, record),
        "LWPOLYLINE" => {
            let line = polyline(in_own_axes, bulged(&record.numbers), record.has_flag(1));
            let width = record.all(43).chain(record.all(40)).chain(record.all(41));
            return Some(widened(line, width, to_sheet));
        }
        // But for meshes.
        "POLYLINE" if !record.has_flag(16 | 64) => {
            let on_curve = vertices
                .iter()
                .filter(|vertex| !vertex.has_flag(16))
                .map(|vertex| (vertex.point(10), vertex.number(42)));
            let line = polyline(
                if record.has_flag(8) { to_sheet } else { in_own_axes },
                on_curve.collect(),
                record.has_flag(1),
            );
            let width = vertices.iter().chain([record]).flat_map(|own| [own.number(40), own.number(41)]);
            return Some(widened(line, width, to_sheet));
        }
        _ => return None,
    };
    Some(vec![line])
}

fn normal(record: &Record) -> DVec3 {
    record.point(210).normalize_or(DVec3::Z)
}

/// An entity's own axes, from its extrusion direction, by DXF's "arbitrary axis algorithm".
pub(super) fn own_axes(record: &Record) -> DAffine3 {
    let z = normal(record);
    let x = if z.truncate().abs().max_element() < 1.0 / 64.0 { DVec3::Y } else { DVec3::Z }.cross(z).normalize();
    DAffine3::from_mat3(DMat3::from_cols(x, z.cross(x), z))
}

/// From `centre + major`, turning towards `minor`.
fn ellipse(to_sheet: DAffine3, centre: DVec3, [major, minor]: [DVec3; 2], from: f64, to: f64) -> Vec<Point> {
    let at = |angle: f64| to_sheet.transform_point3(centre + major * angle.cos() + minor * angle.sin()).truncate();
    // A full turn that was written with few digits falls a little short of one, or goes a little past.
    let to = if (to - from - TAU).abs() < 1e-3 { from } else { to };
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

/// The vertices among some values, each with its bulge.
fn bulged(numbers: &[(u16, f64)]) -> Vec<(DVec3, f64)> {
    let mut vertices: Vec<(DVec3, f64)> = Vec::new();
    for &(code, value) in numbers {
        match (code, vertices.last_mut()) {
            (10, _) => vertices.push((dvec3(value, 0.0, 0.0), 0.0)),
            (20, Some(last)) => last.0.y = value,
            (42, Some(last)) => last.1 = value,
            _ => {}
        }
    }
    vertices
}

/// Both edges of a closed line that has a width, or the outline of a single wide stroke.
fn widened(line: Vec<Point>, widths: impl Iterator<Item = f64>, to_sheet: DAffine3) -> Vec<Vec<Point>> {
    let half = widths.fold(0.0, f64::max) * to_sheet.matrix3.x_axis.length() / 2.0;
    let is_sane = (0.001..10.0).contains(&half) && line.iter().all(|p| p.abs().max_element() < 1e9);
    match line[..] {
        [from, to] if is_sane && from.distance(to) < 20.0 * half => {
            let side = (to - from).normalize_or_zero().perp() * half;
            vec![vec![from - side, to - side, to + side, from + side, from - side]]
        }
        [first, _, .., last] if is_sane && first.distance(last) < JOIN => {
            let inside = Region::within(&line);
            [half, -half].iter().flat_map(|&distance| closed_lines(&inside.offset(distance, 0.0005))).collect()
        }
        _ => vec![line],
    }
}

pub(super) fn closed_lines(region: &Region) -> Vec<Vec<Point>> {
    region.rings().map(|ring| ring.iter().chain(ring.first()).copied().collect()).collect()
}

fn along(spline: &Spline, to_sheet: DAffine3) -> Option<Vec<Point>> {
    let at = |t: f64| to_sheet.transform_point3(spline.at(t)).truncate();
    let mut points = vec![at(spline.stops().next()?)];
    curve::flatten(&mut points, &at, spline.stops());
    Some(points)
}

fn spline(to_sheet: DAffine3, record: &Record) -> Option<Vec<Point>> {
    let (controls, mut fit, is_closed) = (record.points(10), record.points(11), record.has_flag(1));
    let spline = if controls.is_empty() {
        let mut tangents = [12, 13].map(|code| record.point(code).try_normalize());
        if is_closed && fit.len() > 2 {
            fit.extend(Some(fit[0]).filter(|first| fit.last() != Some(first)));
            tangents = [tangents[0].or((fit[1] - fit[fit.len() - 2]).try_normalize()); 2];
        }
        Spline::through(&fit, tangents)?
    } else {
        Spline::new(record.number(71) as usize, record.all(40).collect(), &controls, &record.all(41).collect_vec())?
    };
    let mut points = along(&spline, to_sheet)?;
    points.extend(is_closed.then(|| points[0]));
    Some(points)
}

/// Its boundaries. Each starts with code 92, and is a polyline or a run of edges that each start with code 72.
fn hatch(to_sheet: DAffine3, record: &Record) -> Option<Vec<Vec<Point>>> {
    let boundaries = record.numbers.split(|pair| pair.0 == 75).next()?;
    let mut lines = Vec::new();
    for boundary in boundaries.chunk_by(|_, next| next.0 != 92).filter(|boundary| boundary[0].0 == 92) {
        if boundary[0].1 as u32 & 2 != 0 {
            lines.push(polyline(to_sheet, bulged(boundary), true));
            continue;
        }
        let edges = boundary.chunk_by(|_, next| next.0 != 72).filter(|edge| edge[0].0 == 72);
        let edges: Option<Vec<_>> = edges.map(|edge| hatch_edge(to_sheet, &Record::of_numbers(edge))).collect();
        lines.extend(edges?);
    }
    Some(lines)
}

fn hatch_edge(to_sheet: DAffine3, edge: &Record) -> Option<Vec<Point>> {
    // A clockwise arc has its angles measured clockwise too.
    let turn = if edge.number_or(73, 1.0) == 0.0 { -1.0 } else { 1.0 };
    let [from, to] = [50, 51].map(|code| edge.number(code).to_radians());
    match edge.number(72) as u8 {
        1 => Some(polyline(to_sheet, vec![(edge.point(10), 0.0), (edge.point(11), 0.0)], false)),
        2 => Some(ellipse(
            to_sheet,
            edge.point(10),
            [DVec3::X, DVec3::Y * turn].map(|axis| axis * edge.number(40)),
            from,
            to,
        )),
        3 => {
            // These are true angles, and not the ellipse's parameters.
            let [from, to] = [from, to].map(|angle| angle.sin().atan2(angle.cos() * edge.number(40)));
            let minor = DVec3::Z.cross(edge.point(11)) * edge.number(40) * turn;
            Some(ellipse(to_sheet, edge.point(10), [edge.point(11), minor], from, to))
        }
        _ => along(
            &Spline::new(
                edge.number(94) as usize,
                edge.all(40).collect(),
                &edge.points(10),
                &edge.all(42).collect_vec(),
            )?,
            to_sheet,
        ),
    }
}
