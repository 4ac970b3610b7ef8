//! The one table that feeds the menus, the keys, the palette and the list of keys.

use egui::{Key, KeyboardShortcut, Modifiers, ThemePreference};

use crate::editor::{Arrangement, Edge};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    New,
    Open,
    Save,
    SaveAs,
    ImportCargo,
    ImportDeck,
    ExportReport,
    ExportPlan,
    Close,
    Quit,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    SelectAll,
    SelectLot,
    SelectDeck,
    SelectOffenders,
    Find,
    BackOut,
    FitShip,
    FitSelection,
    ZoomIn,
    ZoomOut,
    NextFinding,
    PreviousFinding,
    PlayWay,
    Theme(ThemePreference),
    SelectTool,
    PlaceTool,
    FillTool,
    MeasureTool,
    AreaTool,
    ShipTool,
    StowAll,
    StowHere,
    Enquiry,
    Mend,
    Replan,
    Loaded,
    CompareSaved,
    CompareFile,
    Issue,
    PortPapers,
    WorkOrder,
    SplitTool,
    SplitCount,
    Swap,
    Tidy,
    RaisePanels,
    Flowing,
    Fold(Pane),
    Finish,
    Pillars,
    Holds,
    TraceScan,
    SaveShip,
    BringInShip,
    PanelTool,
    Snapping,
    StopAtContact,
    Turn(f64),
    Arrange(Arrangement),
    Repeat,
    Lock,
    MoveClear,
    Waive,
    NewLot,
    Voyage,
    Gaps,
    Directions,
    NewDirection,
    Stability,
    StabilityTables,
    Totals,
    Palette,
    Keys,
}

/// One of those round the canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub enum Pane {
    Cargo,
    Findings,
    Details,
}

pub(super) struct Entry {
    pub command: Command,
    pub label: &'static str,
    pub keys: &'static [KeyboardShortcut],
}

/// A menu, as groups of entries with a line between them.
pub(super) struct Menu {
    pub name: &'static str,
    pub groups: &'static [&'static [Entry]],
}

const PLAIN: Modifiers = Modifiers::NONE;
const SHIFT: Modifiers = Modifiers::SHIFT;
const CTRL: Modifiers = Modifiers::COMMAND;
const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

macro_rules! entries {
    ($($command:expr, $label:literal $(, $modifiers:ident + $key:ident)*;)*) => {
        &[$(Entry { command: $command, label: $label, keys: &[$(KeyboardShortcut::new($modifiers, Key::$key)),*] }),*]
    };
}

use Command::*;

pub(super) const MENUS: &[Menu] = &[
    Menu {
        name: "File",
        groups: &[
            entries! {
                New, "New plan…", CTRL + N;
                Open, "Open…", CTRL + O;
                Save, "Save", CTRL + S;
                SaveAs, "Save as…", CTRL_SHIFT + S;
            },
            entries! {
                ImportCargo, "Import a booking list…", CTRL + I;
            },
            entries! {
                ExportReport, "Export the overlap report…", CTRL + E;
                ExportPlan, "Export the stow plan or unit list…", CTRL + P;
                PortPapers, "Export a port's papers…", CTRL_SHIFT + P;
            },
            entries! {
                Close, "Close the plan", CTRL + W;
                Quit, "Quit", CTRL + Q;
            },
        ],
    },
    Menu {
        name: "Edit",
        groups: &[
            entries! {
                Undo, "Undo", CTRL + Z;
                Redo, "Redo", CTRL_SHIFT + Z, CTRL + Y;
            },
            entries! {
                Cut, "Cut", CTRL + X;
                Copy, "Copy", CTRL + C;
                Paste, "Paste", CTRL + V;
                Duplicate, "Duplicate", CTRL + D;
                Delete, "Return to the quay", PLAIN + Delete, PLAIN + Backspace;
            },
            entries! {
                SelectAll, "Select all", CTRL + A;
                SelectLot, "Select the whole lot";
                SelectDeck, "Select the whole deck";
                SelectOffenders, "Select all with findings";
                Find, "Find…", CTRL + F;
            },
        ],
    },
    Menu {
        name: "View",
        groups: &[
            entries! {
                FitShip, "Fit the ship", PLAIN + Home;
                FitSelection, "Fit the selection", PLAIN + Period;
            },
            entries! {
                NextFinding, "Next finding", PLAIN + F8;
                PreviousFinding, "Previous finding", SHIFT + F8;
                PlayWay, "Play the way out", PLAIN + W;
                WorkOrder, "Step through the order of work", PLAIN + O;
            },
            entries! {
                Theme(ThemePreference::Light), "Light theme";
                Theme(ThemePreference::Dark), "Dark theme";
                Theme(ThemePreference::System), "Theme as the system";
            },
        ],
    },
    Menu {
        name: "Plan",
        groups: &[
            entries! {
                Voyage, "Voyage and ports…";
                NewLot, "New lot…";
                Gaps, "Gaps between units…";
                Directions, "Directions…";
            },
            entries! {
                Stability, "Stability and stores…";
                Totals, "Totals…", CTRL + T;
            },
            entries! {
                Loaded, "Loaded figures and sailing…";
                CompareSaved, "Compare with the last save…";
                CompareFile, "Compare with another plan…";
                Issue, "Issue the next revision…";
            },
        ],
    },
    Menu {
        name: "Stow",
        groups: &[
            entries! {
                StowAll, "Stow all…", CTRL + G;
                StowHere, "Stow these here…", CTRL + H;
                Mend, "Mend the stow", CTRL + R;
                Replan, "Replan what has not sailed…";
                Enquiry, "Answer an enquiry…", CTRL + U;
            },
            entries! {
                MoveClear, "Move clear", CTRL + M;
                RaisePanels, "Raise the panels over it";
                Waive, "Waive the finding…";
                Lock, "Lock or unlock", CTRL + L;
            },
        ],
    },
    Menu {
        name: "Arrange",
        groups: &[
            entries! {
                Swap, "Swap two blocks", PLAIN + X;
                SplitCount, "Split by a count…", SHIFT + K;
                Tidy, "Tidy the deck", SHIFT + X;
            },
            entries! {
                Turn(90.0), "Turn left 90°", PLAIN + R;
                Turn(-90.0), "Turn right 90°", SHIFT + R;
                Arrange(Arrangement::TurnEach(90.0)), "Turn each in place 90°", PLAIN + T;
                Arrange(Arrangement::Reverse), "Reverse", SHIFT + T;
                Arrange(Arrangement::Mirror), "Mirror about the centreline";
            },
            entries! {
                Arrange(Arrangement::Align(Edge::Aft)), "Align aft";
                Arrange(Arrangement::Align(Edge::Forward)), "Align forward";
                Arrange(Arrangement::Align(Edge::Port)), "Align to port";
                Arrange(Arrangement::Align(Edge::Starboard)), "Align to starboard";
            },
            entries! {
                Arrange(Arrangement::CloseUp), "Close up to the gaps";
                Repeat, "Repeat as a row or grid…";
            },
        ],
    },
    Menu {
        name: "Ship",
        groups: &[
            entries! {
                ShipTool, "Edit the ship", PLAIN + E;
                Pillars, "Lay a row of pillars…";
                Holds, "Holds and frames…";
                StabilityTables, "Stability tables…";
                ImportDeck, "Import decks from a DXF drawing…";
                TraceScan, "Trace over a scanned plan…";
            },
            entries! {
                SaveShip, "Save as a ship file…";
                BringInShip, "Bring in a changed ship…";
            },
        ],
    },
    Menu {
        name: "Help",
        groups: &[entries! {
            Palette, "All commands…", CTRL + K;
            Keys, "Keys", PLAIN + F1;
        }],
    },
];

/// These have a button in the window, or are of use only as a key, and so are in no menu.
const BESIDE_THE_MENUS: &[Entry] = entries! {
    SelectTool, "Select", PLAIN + V;
    PlaceTool, "Place", PLAIN + P;
    FillTool, "Fill", PLAIN + F;
    SplitTool, "Split", PLAIN + K;
    AreaTool, "Area", PLAIN + A;
    MeasureTool, "Measure", PLAIN + M;
    PanelTool, "Panels", PLAIN + L;
    Flowing, "Blocks flow", PLAIN + B;
    Snapping, "Snapping", PLAIN + S;
    StopAtContact, "Stop at contact", PLAIN + C;
    NewDirection, "New direction…", PLAIN + D;
    Fold(Pane::Cargo), "Cargo pane", PLAIN + F2;
    Fold(Pane::Findings), "Findings pane", PLAIN + F3;
    Fold(Pane::Details), "Details pane", PLAIN + F4;
    ZoomIn, "Zoom in", PLAIN + PageUp;
    ZoomOut, "Zoom out", PLAIN + PageDown;
    Finish, "Finish the polygon", PLAIN + Enter;
    BackOut, "Back out", PLAIN + Escape;
};

/// What the pointer and the arrows do, for the list of keys.
pub(super) const GESTURES: &[(&str, &str)] = &[
    ("Pan", "Middle drag, Space + drag, two fingers"),
    ("Zoom", "Wheel or pinch"),
    ("Add to the selection", "Shift + click"),
    ("Select a block", "Double-click"),
    ("Add a second block", "Shift + double-click"),
    ("Take in or give up rows", "Drag a block's edge handle"),
    ("Select what a box encloses", "Drag rightward"),
    ("Select what a box touches", "Drag leftward"),
    ("Move along one axis", "Shift + drag"),
    ("Move a copy", "Alt + drag"),
    ("Suspend snapping", "Hold Ctrl"),
    ("Turn in 15° steps", "Shift + drag the handle"),
    ("Nudge 10 mm", "Arrows"),
    ("Nudge 100 mm", "Shift + arrows"),
];

impl Menu {
    pub fn entries(&self) -> impl Iterator<Item = &'static Entry> + use<> {
        self.groups.iter().copied().flatten()
    }
}

pub(super) fn all() -> impl Iterator<Item = &'static Entry> {
    MENUS.iter().flat_map(Menu::entries).chain(BESIDE_THE_MENUS)
}

impl Command {
    pub(super) fn entry(self) -> &'static Entry {
        all().find(|entry| entry.command == self).expect("every command on a button is in the table")
    }
}

impl Entry {
    pub fn key_text(&self, ctx: &egui::Context) -> String {
        self.keys.first().map(|key| ctx.format_shortcut(key).replace("Period", ".")).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    #[test]
    fn no_two_commands_share_a_key_or_a_label() {
        assert_eq!(
            super::all().flat_map(|entry| entry.keys).duplicates().collect_vec(),
            Vec::<&egui::KeyboardShortcut>::new()
        );
        assert_eq!(super::all().map(|entry| entry.label).duplicates().collect_vec(), Vec::<&str>::new());
    }
}
