//! Curves as functions, and as straight pieces.

use std::f64::consts::TAU;

use glam::{DVec3, DVec4};
use itertools::Itertools;

use crate::geometry::{Point, Segment};

/// In metres. It is a tenth of what is promised, so that a pillar keeps its area too.
const FLATNESS: f64 = 0.0005;
const MOST_HALVINGS: u32 = 9;
const MOST_DEGREE: usize = 12;

/// Adds the points of `curve` after the first of `stops` and up to the last, halving each span until it is flat.
pub(super) fn flatten(points: &mut Vec<Point>, curve: &dyn Fn(f64) -> Point, stops: impl Iterator<Item = f64>) {
    fn halve(
        points: &mut Vec<Point>,
        curve: &dyn Fn(f64) -> Point,
        (from, to): (f64, f64),
        chord: Segment,
        depth: u32,
    ) {
        let (half, middle) = (from.midpoint(to), curve(from.midpoint(to)));
        if depth < MOST_HALVINGS && chord.distance(middle) > FLATNESS {
            halve(points, curve, (from, half), Segment::new(chord.from, middle), depth + 1);
            halve(points, curve, (half, to), Segment::new(middle, chord.to), depth + 1);
        } else {
            points.push(chord.to);
        }
    }
    stops
        .tuple_windows()
        .for_each(|(from, to)| halve(points, curve, (from, to), Segment::new(curve(from), curve(to)), 0));
}

pub(super) fn evenly(from: f64, to: f64, spans: u32) -> impl Iterator<Item = f64> + Clone {
    (0..=spans).map(move |span| from + (to - from) * f64::from(span) / f64::from(spans))
}

/// Stops along an arc, in radians.
pub(super) fn round(from: f64, sweep: f64) -> impl Iterator<Item = f64> {
    evenly(from, from + sweep, (sweep.abs() / TAU * 24.0).ceil().clamp(1.0, 24.0) as u32)
}

/// From one angle counter-clockwise to another; all the way round if they are the same.
pub(super) fn sweep_between(from: f64, to: f64) -> f64 {
    Some((to - from).rem_euclid(TAU)).filter(|&sweep| sweep > 1e-9).unwrap_or(TAU)
}

/// A NURBS curve.
pub(super) struct Spline {
    degree: usize,
    knots: Vec<f64>,
    /// Each times its weight, with the weight as the fourth.
    controls: Vec<DVec4>,
}

impl Spline {
    /// `None` if the parts do not agree.
    pub fn new(degree: usize, knots: Vec<f64>, points: &[DVec3], weights: &[f64]) -> Option<Self> {
        let weight =
            |index: usize| weights.get(index).copied().filter(|_| weights.len() == points.len()).unwrap_or(1.0);
        let controls = points.iter().enumerate().map(|(index, p)| p.extend(1.0) * weight(index)).collect();
        let agrees =
            (1..=MOST_DEGREE).contains(&degree) && points.len() > degree && knots.len() == points.len() + degree + 1;
        (agrees && knots.is_sorted() && knots[degree] < knots[points.len()]).then_some(Self { degree, knots, controls })
    }

    /// The cubic through `points` that CAD programs draw for a spline that has only fit points: its parameter is the
    /// length of the chords, and an end without a tangent is left unbent.
    pub fn through(points: &[DVec3], tangents: [Option<DVec3>; 2]) -> Option<Self> {
        let points = points.iter().copied().dedup().collect_vec();
        let chords = points.iter().tuple_windows().map(|(a, b)| (a.distance(*b), (*b - *a).normalize())).collect_vec();
        let (first, last) = (*chords.first()?, *chords.last()?);
        // A row for the slope at each point: below, on and above the diagonal, and the right-hand side.
        let inner = chords
            .iter()
            .tuple_windows()
            .map(|(&(before, u), &(after, v))| (after, 2.0 * (before + after), before, 3.0 * (after * u + before * v)));
        let start = tangents[0].map_or((0.0, 2.0, 1.0, 3.0 * first.1), |tangent| (0.0, 1.0, 0.0, tangent));
        let end = tangents[1].map_or((1.0, 2.0, 0.0, 3.0 * last.1), |tangent| (0.0, 1.0, 0.0, tangent));
        let mut reduced: Vec<(f64, DVec3)> = Vec::new();
        for (below, on, above, right) in [start].into_iter().chain(inner).chain([end]) {
            let (last_above, last_right) = reduced.last().copied().unwrap_or_default();
            let pivot = on - below * last_above;
            reduced.push((above / pivot, (right - below * last_right) / pivot));
        }
        let solved = reduced.iter().rev().scan(DVec3::ZERO, |next, &(above, right)| {
            *next = right - above * *next;
            Some(*next)
        });
        let slopes = solved.collect_vec().into_iter().rev().collect_vec();

        let pieces = chords.iter().enumerate().flat_map(|(i, &(length, _))| {
            [points[i] + slopes[i] * length / 3.0, points[i + 1] - slopes[i + 1] * length / 3.0, points[i + 1]]
        });
        let knots = (0..points.len()).flat_map(|knot| [knot as f64; 3]);
        let knots = [0.0].into_iter().chain(knots).chain([chords.len() as f64]).collect();
        Self::new(3, knots, &[points[0]].into_iter().chain(pieces).collect_vec(), &[])
    }

    /// Several to each span between knots, so that an S-bend cannot pass for straight.
    pub fn stops(&self) -> impl Iterator<Item = f64> {
        let knots = self.knots[self.degree..=self.controls.len()].iter().dedup();
        knots.tuple_windows().flat_map(|(&from, &to)| evenly(from, to, if self.degree == 1 { 1 } else { 5 })).dedup()
    }

    /// De Boor's algorithm.
    pub fn at(&self, t: f64) -> DVec3 {
        let end = self.knots[self.controls.len()];
        let span =
            self.knots.partition_point(|&knot| knot <= t && knot < end).clamp(self.degree + 1, self.controls.len()) - 1;
        let mut points = self.controls[span - self.degree..=span].to_vec();
        for round in 1..=self.degree {
            for index in (round..=self.degree).rev() {
                let (low, high) = (self.knots[index + span - self.degree], self.knots[index + 1 + span - round]);
                points[index] =
                    points[index - 1].lerp(points[index], if high > low { (t - low) / (high - low) } else { 0.0 });
            }
        }
        points[self.degree].truncate() / points[self.degree].w
    }
}
