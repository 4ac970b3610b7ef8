//! From lines to decks and their obstacles.

use std::cell::OnceCell;
use std::collections::HashSet;

use itertools::Itertools;

use super::chain::{Chained, JOIN, chain};
use super::{DrawingError, Path, Tracing, junctions};
use crate::geometry::{Bounds, Grid, Ground, Point, Region, Ring, RingFault, Solid};
use crate::model::Limit;
use crate::progress::{Cancelled, Progress};
use crate::wording::{counted, listed, metres, rounded, square_metres};

/// In square metres: no ship's deck is smaller.
pub(super) const LEAST_DECK: f64 = 100.0;
/// An area that lines cut off from a deck is a casing if it is less than this share of it.
const CASING_SHARE: f64 = 0.15;
const INNER_HULL_SHARE: f64 = 0.8;
/// Only so many open ends have their gaps measured.
const MOST_OPEN_ENDS: usize = 2_000;

/// The end of a line that meets nothing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpenEnd {
    pub at: Point,
    /// The nearest other such end.
    pub nearest: Option<Point>,
}

/// Closed, in the drawing's own coordinates in metres.
#[derive(Clone, Debug)]
pub struct Outline {
    pub layer: usize,
    pub points: Vec<Point>,
    pub(super) area: f64,
    pub(super) bounds: Bounds,
    /// Whether it is only one of the areas into which lines divide an outline.
    is_face: bool,
    /// The smallest outline that it lies in.
    pub parent: Option<usize>,
}

#[derive(Clone, Debug, Default)]
pub struct Outlines {
    /// The largest first.
    pub closed: Vec<Outline>,
    /// The narrowest gap first.
    pub open_ends: Vec<OpenEnd>,
    open_count: usize,
    /// Where closed lines cross themselves. They are left out.
    pub crossings: Vec<Point>,
    /// All the layers, if outlines on different ones nest three deep and none was chosen.
    pub(super) nested: Option<Vec<String>>,
    /// Round the lines that do not close.
    pub(super) loose: Option<Bounds>,
    /// What the planner has chosen is not asked about again.
    pub(super) has_chosen_unit: bool,
    pub(super) has_chosen_layers: bool,
    /// What was left out, and why.
    sifted: Vec<String>,
}

/// Moved by `shift`, and to a tenth of a millimetre.
pub(super) fn ring(points: &[Point], shift: Point) -> Result<Ring, RingFault> {
    Ring::new(points.iter().map(|&p| (p + shift).map(|metres| rounded(metres, 4))).collect())
}

impl Tracing {
    /// Of the named layers, or with none of all.
    pub fn outlines(&self, names: &[String], progress: &Progress) -> Result<Outlines, DrawingError> {
        let find = |name: &String| {
            let layer = self.layers.iter().position(|own| own.to_uppercase() == name.to_uppercase());
            layer.ok_or_else(|| DrawingError::NoSuchLayer { name: name.clone(), layers: self.layers.clone() })
        };
        let chosen: HashSet<_> = names.iter().map(find).try_collect()?;
        let paths = self.paths.iter().filter(|path| chosen.is_empty() || chosen.contains(&path.layer));
        let joined = join(paths.collect(), progress)?;
        let mut outlines = Outlines {
            open_count: joined.open_ends.len(),
            open_ends: gaps(joined.open_ends),
            loose: Bounds::around(joined.loose.iter().map(|path| Bounds::of(path.points.iter().copied()))).into(),
            has_chosen_unit: self.has_chosen_unit,
            has_chosen_layers: !names.is_empty(),
            ..Outlines::default()
        };
        for (paths, is_face) in [(&joined.closed, false), (&joined.faces, true)] {
            for path in paths {
                progress.go_on()?;
                outlines.add(path, is_face)?;
            }
        }
        outlines.nest(progress)?;
        if outlines.sift() {
            outlines.nest(progress)?;
        }
        let is_deep = |outline: &Outline| {
            let layers = std::iter::successors(Some(outline), |inner| Some(&outlines.closed[inner.parent?]))
                .take(3)
                .map(|own| own.layer);
            layers.collect_tuple().is_some_and(|(a, b, c)| a != b || b != c)
        };
        outlines.nested = (names.is_empty() && outlines.closed.iter().any(is_deep)).then(|| self.layers.clone());
        Ok(outlines)
    }
}

fn join(paths: Vec<&Path>, progress: &Progress) -> Result<Chained, Cancelled> {
    let (whole, parts): (Vec<_>, Vec<_>) = paths.into_iter().partition(|path| path.is_closed());
    let mut all = Chained { closed: whole.into_iter().cloned().collect(), ..Chained::default() };
    // Within each layer first, so that a centreline on another cannot reshape an outline that it touches.
    for (_, paths) in
        parts.into_iter().into_group_map_by(|path| path.layer).into_iter().sorted_by_key(|(layer, _)| *layer)
    {
        progress.go_on()?;
        let own = chain(&junctions::cut(&paths).0);
        all.closed.extend(own.closed);
        all.faces.extend(own.faces);
        all.loose.extend(own.loose);
    }
    // What is left may close with lines of other layers, or against an outline, as a casing does against the hull.
    let (_, is_cut) =
        junctions::cut(&all.closed.iter().chain(&all.loose).take_while(|_| !all.loose.is_empty()).collect_vec());
    let touched = all.closed.iter().zip(is_cut).filter_map(|(path, is_cut)| is_cut.then_some(path)).collect_vec();
    let rest = chain(&junctions::cut(&touched.iter().copied().chain(&all.loose).collect_vec()).0);
    let bounds = |path: &Path| Bounds::of(path.points.iter().copied());
    let touched = Grid::new(touched.into_iter().map(bounds).collect());
    let is_new = |path: &Path| !touched.any(bounds(path), |old| bounds(path).grown(JOIN).encloses(touched.bounds(old)));
    all.closed.extend(rest.closed.into_iter().filter(is_new));
    all.faces.extend(rest.faces);
    Ok(Chained { loose: rest.loose, open_ends: rest.open_ends, ..all })
}

fn gaps(mut ends: Vec<Point>) -> Vec<OpenEnd> {
    ends.truncate(MOST_OPEN_ENDS);
    let nearest = |at: Point| {
        ends.iter()
            .copied()
            .filter(|&other| other != at)
            .min_by(|a, b| a.distance_squared(at).total_cmp(&b.distance_squared(at)))
    };
    let gap = |end: &OpenEnd| end.nearest.map_or(f64::MAX, |other| other.distance(end.at));
    ends.iter().map(|&at| OpenEnd { at, nearest: nearest(at) }).sorted_by(|a, b| gap(a).total_cmp(&gap(b))).collect()
}

impl Outlines {
    fn add(&mut self, path: &Path, is_face: bool) -> Result<(), DrawingError> {
        let (layer, points) = (path.layer, &path.points[..path.points.len() - 1]);
        let bounds = Bounds::of(points.iter().copied());
        let shift = -bounds.centre().round();
        match ring(points, shift) {
            Ok(ring) => self.closed.push(Outline {
                layer,
                points: points.to_vec(),
                area: ring.area(),
                bounds,
                is_face,
                parent: None,
            }),
            Err(RingFault::NoArea) => {}
            Err(_) if is_face => {}
            Err(RingFault::CrossesItself(at)) => self.crossings.push(at - shift),
            Err(RingFault::OutOfRange(_)) => return Err(DrawingError::TooLong(bounds.size().max_element())),
            Err(RingFault::TooManyPoints(_)) => return Err(DrawingError::TooLarge(Limit::RING_POINTS.name)),
        }
        Ok(())
    }

    fn nest(&mut self, progress: &Progress) -> Result<(), DrawingError> {
        let mut seen = HashSet::new();
        let key = |own: &Outline| {
            [own.bounds.min.x, own.bounds.min.y, own.bounds.max.x, own.bounds.max.y, own.area.sqrt()]
                .map(|figure| (figure / JOIN).round() as i64)
        };
        self.closed.retain(|outline| seen.insert(key(outline)));
        self.closed.sort_by(|a, b| b.area.total_cmp(&a.area));

        let index = Grid::new(self.closed.iter().map(|outline| outline.bounds).collect());
        let grounds = vec![OnceCell::new(); self.closed.len()];
        for inner in 0..self.closed.len() {
            progress.go_on()?;
            let (own, inside) = (&self.closed[inner], OnceCell::new());
            let holds = |&outer: &usize| {
                let ground = || grounds[outer].get_or_init(|| Ground::new(Region::within(&self.closed[outer].points)));
                let inside =
                    || *inside.get_or_init(|| Region::within(&own.points).inner_point().unwrap_or(own.points[0]));
                // A web frame may reach through the hull.
                let straddles = || {
                    self.closed[outer].area > 20.0 * own.area
                        && ground().clip(&Region::within(&own.points)).area() > 1e-4
                };
                self.closed[outer].area > own.area * 1.001
                    && !self.closed[outer].is_face
                    && (ground().contains(inside()) || straddles())
            };
            let parent = index.all(own.bounds).into_iter().rev().find(holds);
            self.closed[inner].parent = parent;
        }
        Ok(())
    }

    /// Takes out the outlines that are neither a deck nor an obstacle, and says whether there were any.
    fn sift(&mut self) -> bool {
        let all = &self.closed;
        let place = |own: &Outline| {
            format!("{} at ({:.1}, {:.1})", square_metres(own.area), own.bounds.centre().x, own.bounds.centre().y)
        };
        let children = (0..all.len()).into_group_map_by(|&index| all[index].parent);
        let (mut dropped, mut notes) = (HashSet::new(), Vec::new());
        let has_deck = all.first().is_some_and(|largest| largest.area >= LEAST_DECK);
        let is_stray = |&&root: &&usize| !all[root].is_face && has_deck && all[root].area < LEAST_DECK / 5.0;
        let strays = children.get(&None).into_iter().flatten().filter(is_stray).copied().collect_vec();
        if !strays.is_empty() {
            notes.push(format!(
                "Left out as too small for a deck: {}.",
                listed(strays.iter().map(|&root| place(&all[root])), "and")
            ));
        }
        dropped.extend(strays);
        for &root in children.get(&None).into_iter().flatten() {
            let (faces, inside): (Vec<usize>, Vec<_>) =
                children.get(&Some(root)).into_iter().flatten().partition(|&&index| all[index].is_face);
            let small = faces.iter().filter(|&&face| all[face].area < CASING_SHARE * all[root].area).collect_vec();
            let are_casings =
                small.iter().map(|&&face| all[face].area).sum::<f64>() < 2.0 * CASING_SHARE * all[root].area;
            if faces.len() > 1 + small.len() || !are_casings {
                notes.push(format!("Lines that divide the outline of {} are not taken for walls.", place(&all[root])));
            }
            dropped.extend(faces.iter().filter(|face| !are_casings || !small.contains(face)));
            // A hull may be drawn with its plating, or with a frame round it, as more than one line.
            let (mut outer, mut inside) = (root, inside);
            while let Some(&inner) =
                inside.first().filter(|&&inner| all[inner].area > INNER_HULL_SHARE * all[outer].area)
            {
                notes
                    .push(format!("Of two lines close together, the inner one of {} is the deck.", place(&all[inner])));
                dropped.extend(inside.iter().filter(|&&other| other != inner).chain([&outer]));
                (outer, inside) = (inner, children.get(&Some(inner)).cloned().unwrap_or_default());
                inside.retain(|&index| !all[index].is_face);
            }
        }
        // Only a deck's own faces can be casings.
        let is_deck = |index: usize| all[index].parent.is_none_or(|parent| dropped.contains(&parent));
        let is_casing =
            |own: &Outline| own.parent.is_some_and(|deck| is_deck(deck) && own.area < CASING_SHARE * all[deck].area);
        let kept =
            all.iter().enumerate().filter(|(index, own)| !dropped.contains(index) && (!own.is_face || is_casing(own)));
        let kept = kept.map(|(_, own)| own.clone()).collect_vec();
        self.sifted = notes;
        std::mem::replace(&mut self.closed, kept).len() != self.closed.len()
    }

    /// What the planner should know of lines that did not become outlines.
    pub fn remarks(&self) -> Vec<String> {
        let place = |p: Point| format!("({:.3}, {:.3})", p.x, p.y);
        let describe = |end: &OpenEnd| match end.nearest {
            Some(other) => format!("{}, {} from the next", place(end.at), metres(other.distance(end.at))),
            None => place(end.at),
        };
        let open = format!(
            "Lines that do not close have {}, in metres at {}.",
            counted(self.open_count, "open end"),
            self.open_ends.iter().take(4).map(describe).join("; ")
        );
        let crossed = self
            .crossings
            .iter()
            .take(4)
            .map(|&at| format!("An outline crosses itself at {} m, and is left out.", place(at)));
        Some(open)
            .filter(|_| self.open_count > 0)
            .into_iter()
            .chain(crossed)
            .chain(self.sifted.iter().cloned())
            .collect()
    }
}
