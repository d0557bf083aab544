import type { RenderFlags } from './flags';
import type { Plan } from './names';
import type { Subject } from './subject';
import type { ViewSurvey } from './views';

/** A job, once its model is read and its files are named. */
export interface Writing {
  readonly flags: RenderFlags;
  readonly plan: Plan;
  readonly views: ViewSurvey;
  readonly subject: Subject;
  readonly metresPerUnit: number;
}
