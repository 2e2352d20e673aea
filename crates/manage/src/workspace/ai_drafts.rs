//! Drafts that a model picks and words.

use footbridge_actions::{App, Change};
use footbridge_assist::{Drafted, Progress, Tokens};
use footbridge_egress::Grants;
use serde::Serialize;

use super::models::failed;
use super::{Run, Work, Workspace};
use crate::Error;

#[derive(Debug, Clone, Default, Serialize, serde::Deserialize)]
pub struct AiDraft {
    /// False where the rules made the draft after all.
    pub is_used: bool,
    /// For the owner.
    pub message: String,
    pub tokens: Tokens,
}

impl Workspace {
    async fn drafted(
        &self,
        app: &App,
        model: Option<&str>,
        may_pick: bool,
        progress: Progress<'_>,
    ) -> Result<(App, AiDraft), Error> {
        let speaker = self.speaker(model).await?;
        let drafting = async {
            footbridge_assist::draft(&speaker, app.clone(), may_pick, progress)
                .await
                .map_err(|error| failed(&speaker, error))
        };
        let Drafted {
            app,
            worded,
            failure,
        } = self.metered(Work::Drafts, drafting, |_| true).await?;
        let (on, tokens) = (app.actions_on().count(), speaker.tokens());
        let rest = failure
            .map(|error| format!(" The others keep their wording, because {error}."))
            .unwrap_or_default();
        let message = format!(
            "The model {} {}worded {worded} of the {on} actions that are on, with {} tokens.{rest}",
            speaker.name,
            if may_pick { "picked, and " } else { "" },
            tokens.total()
        );
        Ok((
            app,
            AiDraft {
                is_used: true,
                message,
                tokens,
            },
        ))
    }

    /// For an import. Whatever goes wrong, the rules' draft stands.
    pub async fn improve(
        &self,
        app: &mut App,
        model: Option<&str>,
        may_pick: bool,
        progress: Progress<'_>,
    ) -> AiDraft {
        match self.drafted(app, model, may_pick, progress).await {
            Ok((better, report)) => {
                *app = better;
                report
            }
            Err(error) => AiDraft {
                message: format!("The rules made this draft, because {error}."),
                ..AiDraft::default()
            },
        }
    }

    /// For an app that exists.
    pub async fn redraft(
        &self,
        name: &str,
        model: Option<&str>,
        may_pick: bool,
        progress: Progress<'_>,
    ) -> Result<(AiDraft, Vec<Change>), Error> {
        let draft = self.draft(name).await?;
        let (better, report) = self.drafted(&draft.app, model, may_pick, progress).await?;
        let replace = |app: &mut App| {
            app.clone_from(&better);
            Ok(())
        };
        Ok((
            report,
            self.edit(
                name,
                Some(draft.record.revision),
                &Grants::default(),
                replace,
            )
            .await?
            .1,
        ))
    }

    /// Where test models are set, a new app's AI draft is tested by itself.
    pub async fn first_tests(
        &self,
        name: &str,
        writer: Option<&str>,
        progress: Progress<'_>,
    ) -> Result<Option<Run>, Error> {
        if self.models().await?.test_models.is_empty() {
            return Ok(None);
        }
        self.write_tests(name, writer, progress).await?;
        self.run_tests(name, None, &[], progress).await.map(Some)
    }
}
