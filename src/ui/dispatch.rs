//! When each command can be given, and what it does.

use std::collections::BTreeSet;

use egui::{Button, Response, Ui, ViewportCommand};
use itertools::Itertools;

use super::Command::*;
use super::picker::Request;
use super::{App, Command, dialogs};
use crate::editor::{Arrangement, Editor, Gesture, Notice, Tool};
use crate::format;
use crate::model::{Facet, Selector};
use crate::wording::counted;

impl App {
    pub(super) fn can(&self, command: Command) -> bool {
        let (editor, selected) = (&self.editor, self.editor.selection().units.len());
        let (is_drawing, edits_ship) = (matches!(editor.gesture(), Gesture::Polygon { .. }), self.is_on(ShipTool));
        match command {
            New | Open | ImportDeck | Quit | Theme(_) | Palette | Keys => true,
            _ if self.document.is_none() => false,
            BackOut | Save | FitShip | ZoomIn | ZoomOut | Snapping | StopAtContact | Flowing | Fold(_) => true,
            Turn(_) => selected > 0 || editor.carry().is_some() || matches!(editor.tool(), Tool::Place { .. }),
            Undo => editor.undo_name().is_some() || editor.gesture().is_dragging(),
            Finish | Delete if is_drawing => true,
            Finish => false,
            _ if editor.gesture().is_dragging() => false,
            Delete | Arrange(Arrangement::Mirror) if edits_ship => editor.ship_state().part.is_some(),
            StowAll | StowHere | Mend | Replan => !self.jobs.any_edit(),
            Tidy => editor.plan().unit_count() > 0 && !self.jobs.any_edit(),
            Swap => selected > 1 && !self.jobs.any_edit(),
            SplitCount => selected > 1,
            RaisePanels => self.current_finding().is_some_and(|finding| self.can_raise_panels(finding)),
            Loaded | PortPapers | WorkOrder => !editor.plan().ports.is_empty(),
            CompareSaved => self.document.as_ref().is_some_and(|document| document.origin.is_some()),
            Redo => editor.redo_name().is_some(),
            Cut | Copy | Duplicate | Delete | SelectLot | SelectDeck | FitSelection | Arrange(_) | Repeat | Lock => {
                selected > 0
            }
            NextFinding | PreviousFinding | SelectOffenders => !editor.verdict().findings.is_empty(),
            MoveClear => {
                editor.verdict().open().any(|finding| finding.rule.is_mended_nearby()) && !self.jobs.any_edit()
            }
            Waive => self.current_finding().is_some(),
            PlayWay => self.background.route(editor).is_some_and(|(_, route)| !route.drives.is_empty()),
            PanelTool => editor.plan().ship.decks.iter().any(|deck| !deck.panels.is_empty()),
            _ => true,
        }
    }

    /// For commands that are a tool or a setting.
    pub(super) fn is_on(&self, command: Command) -> bool {
        match (command, self.editor.tool()) {
            (SelectTool, Tool::Select)
            | (PlaceTool, Tool::Place { .. })
            | (FillTool, Tool::Fill { .. })
            | (ShipTool, Tool::Ship { .. })
            | (MeasureTool, Tool::Measure)
            | (AreaTool, Tool::Area)
            | (SplitTool, Tool::Split)
            | (WorkOrder, Tool::Work { .. })
            | (PanelTool, Tool::Panels { .. }) => true,
            (PlayWay, _) => self.canvas.playback.is_playing(),
            (Flowing, _) => self.settings.aids.flowing,
            (Fold(pane), _) => !self.settings.folded.contains(&pane),
            (Snapping, _) => self.settings.aids.snapping,
            (StopAtContact, _) => self.settings.aids.stop_at_contact,
            (Theme(theme), _) => self.ctx.options(|options| options.theme_preference == theme),
            _ => false,
        }
    }

    pub(super) fn run(&mut self, command: Command) {
        if !self.can(command) {
            return;
        }
        self.ctx.request_repaint();
        let (edits_ship, editor) = (self.is_on(ShipTool), &mut self.editor);
        match command {
            New => self.ask(dialogs::NewPlan),
            Open => self.pick_file(Request::ron("Open a plan or ship", None), Self::open),
            Save => self.save(Box::new(|_| {})),
            SaveAs => self.save_as(Box::new(|_| {})),
            ExportReport => self.ask(dialogs::Export::report()),
            ExportPlan => self.ask(dialogs::Export::plan(self.editor.filter())),
            Close => self.close_plan(),
            Quit => self.quit(),
            Undo => editor.undo(),
            Redo => editor.redo(),
            Cut => self.put_on_clipboard("Cut", Editor::cut),
            Copy => self.put_on_clipboard("Copied", |editor| editor.copy()),
            Paste => self.ctx.send_viewport_cmd(ViewportCommand::RequestPaste),
            Duplicate => editor.duplicate(),
            Finish => editor.finish_polygon(),
            Delete if editor.gesture().is_dragging() => editor.remove_last_corner(),
            Delete if edits_ship => editor.remove_part(),
            Arrange(Arrangement::Mirror) if edits_ship => editor.mirror_part(),
            Delete => self.return_to_quay(),
            SelectAll => editor.select_where(|_| true),
            SelectLot => editor.select_alike(|placement| placement.unit.lot),
            SelectDeck => editor.select_alike(|placement| placement.deck),
            SelectOffenders => editor.select(editor.offenders()),
            Find => self.ask(dialogs::Search::in_plan()),
            BackOut => editor.back_out(),
            FitShip => self.canvas.fit_ship(editor),
            FitSelection => self.frame_selection(),
            ZoomIn => self.canvas.camera.zoom_in_place(1.5),
            ZoomOut => self.canvas.camera.zoom_in_place(1.0 / 1.5),
            NextFinding => self.step_finding(1),
            PreviousFinding => self.step_finding(-1),
            PlayWay => self.canvas.playback.toggle(self.ctx.input(|input| input.time)),
            Theme(theme) => self.ctx.set_theme(theme),
            SelectTool => editor.set_tool(Tool::Select),
            PlaceTool => self.editor.start_placing(self.lot_in_mind()),
            FillTool => self.start_filling(self.lot_in_mind()),
            ShipTool => self.start_editing_ship(),
            ImportCargo => self.pick_booking_list(),
            ImportDeck => self.pick_drawing(),
            TraceScan => self.pick_scan(),
            SaveShip => self.save_ship(),
            BringInShip => self.bring_in_ship(),
            Pillars => self.ask(dialogs::Pillars::new(&self.editor)),
            Holds => self.ask(dialogs::Holds::new(&self.editor.plan().ship)),
            StowAll => self.ask(dialogs::StowAll::default()),
            Enquiry => self.ask(dialogs::Enquiry::new(self.editor.plan(), self.lot_in_mind())),
            Mend => self.mend(),
            Replan => self.ask(dialogs::StowAll::replanning()),
            Loaded => self.ask(dialogs::Loaded::new(self.editor.plan())),
            CompareSaved => self.compare_with_saved(),
            CompareFile => self.read_other_plan("Compare with another plan", Self::compare_with),
            Issue => self.ask(dialogs::Export::issue(self.editor.filter())),
            PortPapers => self.ask(dialogs::Export::papers(self.port_in_mind())),
            WorkOrder if matches!(editor.tool(), Tool::Work { .. }) => editor.set_tool(Tool::Select),
            WorkOrder => self.editor.set_tool(Tool::Work { port: self.port_in_mind(), done: 0 }),
            SplitTool => editor.set_tool(Tool::Split),
            SplitCount => self.ask(dialogs::SplitCount::default()),
            Swap => self.swap_blocks(),
            Tidy => self.tidy_deck(),
            RaisePanels => {
                self.current_finding().cloned().into_iter().for_each(|finding| self.editor.raise_panels(&finding))
            }
            Flowing => self.settings.aids.flowing ^= true,
            Fold(pane) => self.settings.folded = &self.settings.folded ^ &BTreeSet::from([pane]),
            MeasureTool => editor.set_tool(Tool::Measure),
            AreaTool => editor.set_tool(Tool::Area),
            NewDirection => self.ask(dialogs::Directing::new(self.selected_cargo(), Vec::new())),
            StowHere => self.ask(dialogs::Directing::stow(self.selected_cargo(), Vec::new())),
            Directions => self.ask(dialogs::Directions),
            Stability => self.ask(dialogs::StabilityAndStores),
            StabilityTables => self.ask(dialogs::StabilityTables::new(&self.editor.plan().ship)),
            PanelTool => editor.set_tool(Tool::Panels { position: None }),
            Snapping => self.settings.aids.snapping ^= true,
            StopAtContact => self.settings.aids.stop_at_contact ^= true,
            Turn(angle) => editor.turn(angle),
            Arrange(arrangement) => editor.arrange(arrangement),
            Repeat => self.ask(dialogs::RepeatBlock::default()),
            Lock => editor.toggle_lock(),
            MoveClear => self.move_clear(),
            Waive => {
                self.current_finding().cloned().into_iter().for_each(|finding| self.ask(dialogs::Waive::new(finding)))
            }
            NewLot => self.ask(dialogs::EditLot::new_lot(self.editor.plan())),
            Voyage => self.ask(dialogs::Voyage::new(self.editor.plan())),
            Gaps => self.ask(dialogs::PlanGaps::new(self.editor.plan())),
            Totals => self.ask(dialogs::Totals::new(self.editor.filter().leg)),
            Palette => self.ask(dialogs::Search::in_commands()),
            Keys => self.ask(dialogs::Keys),
        }
    }

    /// The lots of the selected units, or with none, all cargo.
    fn selected_cargo(&self) -> Selector {
        let lots = self.editor.selection().units.iter().map(|placement| placement.unit.lot).unique();
        Selector::of(Facet::Lot, lots.map(|lot| &self.editor.plan().lots[lot].id))
    }

    pub(super) fn frame_selection(&mut self) {
        self.canvas.camera.frame(self.editor.sheet_bounds(&self.editor.selection().units));
    }

    fn put_on_clipboard(&mut self, done: &str, take: fn(&mut Editor) -> Option<format::Cargo>) {
        if let Some(cargo) = take(&mut self.editor) {
            self.ctx.copy_text(format::cargo_text(&cargo));
            self.tell(Notice::Done(format!("{done} {}.", counted(cargo.units.len(), "unit"))));
        }
    }

    pub(super) fn paste(&mut self, text: String) {
        match format::parse_cargo(&text) {
            Ok(cargo) => self.editor.paste(cargo),
            Err(error) if format::is_cargo(&text) => {
                self.tell(Notice::Refused(format!("The copied units cannot be read: {error}.")))
            }
            Err(_) if text.trim().contains('\n') => self.import_pasted_rows(text),
            Err(_) => self.tell(Notice::Refused(
                "The clipboard holds neither units nor rows of a booking list with their header.".into(),
            )),
        }
    }

    fn offer(&mut self, ui: &mut Ui, command: Command, button: Button) -> Response {
        let response = ui.add_enabled(self.can(command), button);
        if response.clicked() {
            self.request(command);
        }
        response
    }

    pub(super) fn menu_item(&mut self, ui: &mut Ui, command: Command) {
        let step = match command {
            Undo => self.editor.undo_name(),
            Redo => self.editor.redo_name(),
            _ => None,
        };
        let entry = command.entry();
        let label = step.map_or(entry.label.into(), |step| format!("{} {}", entry.label, step.to_lowercase()));
        self.offer(
            ui,
            command,
            Button::new(label).selected(self.is_on(command)).shortcut_text(entry.key_text(ui.ctx())),
        );
    }

    /// With a `label` shorter than the command's own, if that is wanted.
    pub(super) fn button(&mut self, ui: &mut Ui, command: Command, label: Option<&str>) {
        let entry = command.entry();
        let button = match self.icons.of(command) {
            Some(icon) => {
                Button::image_and_text(icon, label.unwrap_or(entry.label)).image_tint_follows_text_color(true)
            }
            None => Button::new(label.unwrap_or(entry.label)),
        };
        self.offer(ui, command, button.selected(self.is_on(command))).on_hover_ui(|ui| {
            ui.label(format!("{}   {}", entry.label, entry.key_text(ui.ctx())).trim());
        });
    }
}
