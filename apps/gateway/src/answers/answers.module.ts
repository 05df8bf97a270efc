import { ServingModule } from '@belay/platform';
import { Module } from '@nestjs/common';
import { AnswerLinksController } from './answer-links.controller.ts';
import { SlackActionsController } from './slack-actions.controller.ts';

/** The ways in which `people` answer work items with no key. */
@Module({ imports: [ServingModule], controllers: [AnswerLinksController, SlackActionsController] })
export class AnswersModule {}
