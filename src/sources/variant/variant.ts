import { resolve } from 'node:path';
import { requestDigest } from '../../calls/call.ts';
import { type Case, caseId, seedOf } from '../../cases/case.ts';
import type { Source } from '../../core/repeats.ts';
import type { ModelRef } from '../../models/model-ref.ts';
import { isSelect } from '../../search/case.ts';
import type { Hints } from '../../tasks/common/hints.ts';
import type { Recording } from '../../tasks/common/recording.ts';
import { digest } from '../../text/digest.ts';
import { count } from '../../text/phrases.ts';
import { wordsOf } from '../../text/term.ts';
import { ownSchema, type VariantFiles } from './files.ts';
import { type LiveContext, type LiveVariant, loadLiveVariant, type RenderedPart } from './live.ts';
import { readReplies } from './read-reply.ts';
import { listOf, recordingsOf, toolsOf } from './settings.ts';

/** One way of deciding, as a source for the engine. */
export interface Variant extends Source {
  files: VariantFiles;
  withHints(hints: Hints | undefined): Variant;
}

/** `cases` are all of the set's, which recorded decisions are matched to. */
export async function makeVariant(
  files: VariantFiles,
  context: LiveContext & { cases: Case[] },
): Promise<Variant> {
  return files.settings.decisions
    ? recordedVariant(files, context.cases)
    : liveVariant(files, await loadLiveVariant(files, context));
}

function liveVariant(files: VariantFiles, live: LiveVariant): Variant {
  const { name, settings } = files;
  const { temperature, topP, topK, maxTokens, seed, options, chunkSize, shuffle, stream } = settings;
  const { modelRef, hints } = live;

  // Rendering is most of the work on a large set, so each request is made once for all rounds.
  const rendered = new Map<string, KeyedPart[]>();
  const partsOf = (testCase: Case, repeat: number): KeyedPart[] => {
    const order = 1000 * (shuffle ? repeat : 0) + seedOf(testCase);
    const key = `${testCase.serial} ${order}`;
    const hint = hints?.lineFor(testCase.query) ?? null;
    const parts = rendered.get(key) ?? withKeys(modelRef, testCase, live.render(testCase, hint, order));
    rendered.set(key, parts);
    return parts;
  };

  const fingerprintOf = (texts: (string | undefined)[]) =>
    digest([
      modelRef.identity,
      [...texts, ownSchema(files), !settings.schema],
      files.dependsOn.map((file) => file.digest),
      [toolsOf(settings), temperature, topP, topK, maxTokens, seed, options, chunkSize, shuffle],
      ...(settings.classes ?? []),
      ...(files.examples ? [files.examples.text] : []),
    ]);
  const texts = [files.prompt?.text, files.system?.text, files.parser?.text];

  return {
    name,
    files,
    modelRef,
    hints,
    source: modelRef.name,
    fingerprint: fingerprintOf(texts),
    gist: fingerprintOf(texts.map((text) => text && wordsOf(text).join(' '))),
    pinned: settings.pinned ?? modelRef.builtin,
    changesUnseen: live.changesUnseen,
    signature: (testCase) => [files.parser?.text, shuffle, partsOf(testCase, 0).map(({ key }) => key)].join(),
    calls: (testCase, repeat, series = '') =>
      partsOf(testCase, repeat).map(({ request: body, key: request }) => ({
        modelRef,
        variant: name,
        body,
        request,
        series,
        repeat,
        stream,
      })),
    decide: (testCase, repeat, replies) => readReplies(replies, partsOf(testCase, repeat), live.parser),
    withHints: (other) => liveVariant(files, { ...live, hints: other }),
  };
}

/** A part with the digest that its replies are stored under. */
type KeyedPart = RenderedPart & { key: string };

function withKeys(modelRef: ModelRef, testCase: Case, parts: RenderedPart[]): KeyedPart[] {
  return parts.map((part, chunk) => {
    // Built-in models always get a seed, so that examples give the same numbers everywhere.
    const seed = part.request.seed ?? (modelRef.builtin ? 0 : undefined);
    const request = seed === undefined ? part.request : { ...part.request, seed: seed + seedOf(testCase) };
    const name = [caseId(testCase), chunk, part.mark].filter(Boolean).join('\n');
    return { ...part, request, key: requestDigest(modelRef, name, request) };
  });
}

async function recordedVariant(files: VariantFiles, cases: Case[]): Promise<Variant> {
  const { name, dir, settings } = files;
  const { readRecordings } = await (cases.some(isSelect)
    ? import('../../search/recorded.ts')
    : import('../../tasks/answer/recorded.ts'));
  const listed = (
    await Promise.all(
      recordingsOf(settings).map(({ path, pick }) =>
        readRecordings(resolve(dir, path), { ...settings, pick, variant: name, cases }),
      ),
    )
  ).flat();
  const fingerprint = digest(listed.map((recording) => recording.digest));
  const recordings = [...new Map(listed.map((recording) => [recording.digest, recording])).values()];
  const copies = listed.length - recordings.length;
  const variant: Variant = {
    name,
    files,
    fingerprint,
    gist: fingerprint,
    warnings:
      copies > 0
        ? [
            `"${name}" lists ${count(copies, 'copy', 'copies')} of a file that it already has. Copies count as one repeat.`,
          ]
        : [],
    source: listOf(settings.decisions).join(', '),
    recorded: recordings.length,
    pinned: true,
    changesUnseen: false,
    check(cases) {
      for (const recording of recordings) recording.check(cases);
    },
    signature: () => fingerprint,
    calls: () => [],
    decide: async (testCase, repeat) => (recordings[repeat] as Recording).decide(testCase),
    withHints: () => variant,
  };
  return variant;
}
