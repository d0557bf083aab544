import * as THREE from 'three';
import { EffectComposer } from 'three/addons/postprocessing/EffectComposer.js';
import { OutlinePass } from 'three/addons/postprocessing/OutlinePass.js';
import { RenderPass } from 'three/addons/postprocessing/RenderPass.js';
import { expect, test } from 'vitest';
import { OcclusionCuller } from '../src/three';

function meshAt(name, position, geometry = new THREE.BoxGeometry()) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshBasicMaterial());
  mesh.position.set(...position);
  return Object.assign(mesh, { name });
}

/** Chooses objects and calls their callbacks as three.js does, and lists what each pass over a `Scene` drew. */
function listingRenderer() {
  const passes = [];
  let target = null;
  const nothing = () => {};
  return {
    passes,
    ...{ clear: nothing, clearDepth: nothing, setClearColor: nothing, getClearColor: nothing, getClearAlpha: nothing },
    ...{ getPixelRatio: () => 1, getSize: (size) => size.set(8, 8) },
    ...{ getRenderTarget: () => target, setRenderTarget: (next) => (target = next) },
    render(scene, camera) {
      if (!scene.isScene) return;
      scene.onBeforeRender(this, scene, camera);
      const frustum = new THREE.Frustum().setFromProjectionMatrix(
        camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse),
      );
      const [listed, drawn] = [[], []];
      scene.traverseVisible((each) => {
        if (each.geometry && each.layers.test(camera.layers) && each.intersectsFrustum(frustum)) listed.push(each);
      });
      for (const each of listed) {
        each.onBeforeRender(this, scene, camera);
        each.material.onBeforeRender(this, scene, camera);
        drawn.push(each.isInstancedMesh ? `${each.name}×${each.count}` : each.name);
        each.onAfterRender(this, scene, camera);
      }
      passes.push(drawn.join(' '));
    },
  };
}

/** A crate behind a wall, and two barrels of which one is. */
function stage() {
  const wall = meshAt('wall', [0, 0, -10], new THREE.PlaneGeometry(10, 10));
  const crate = meshAt('crate', [0, 0, -20]);
  const barrels = Object.assign(new THREE.InstancedMesh(crate.geometry, crate.material.clone(), 2), { name: 'barrel' });
  [0, 20].forEach((x, i) => barrels.setMatrixAt(i, new THREE.Matrix4().makeTranslation(x, 0, -25)));
  const scene = new THREE.Scene().add(wall, crate, barrels);
  const camera = new THREE.PerspectiveCamera(90, 1, 1, 100);
  const culler = new OcclusionCuller({ width: 64, height: 64 });
  const renderer = listingRenderer();
  const frame = (draw) => {
    culler.render(renderer, scene, camera, draw);
    return renderer.passes.splice(0);
  };
  return { wall, crate, barrels, scene, camera, culler, renderer, frame, pass: () => renderer.render(scene, camera) };
}

const CULLED = 'wall barrel×1';

test('OutlinePass gets the hidden things whose edges it draws, and the picture is still culled', () => {
  const { crate, barrels, scene, camera, renderer, frame } = stage();
  const composer = new EffectComposer(renderer);
  composer.addPass(new RenderPass(scene, camera));
  composer.addPass(new OutlinePass(new THREE.Vector2(8, 8), scene, camera, [crate, barrels]));
  expect(frame(() => composer.render())).toEqual([CULLED, 'wall', 'crate barrel×2']);
});

test.each(
  Object.entries({
    'other layers': ({ camera }) => camera.layers.set(1),
    'the wall invisible': ({ wall }) => (wall.visible = false),
    'the wall taken out': ({ wall }) => wall.removeFromParent(),
    'the wall as glass': ({ wall }) => (wall.material = new THREE.MeshBasicMaterial({ transparent: true })),
    'the wall as wires': ({ wall }) => (wall.material.wireframe = true),
    'half of the wall': ({ wall }) => wall.geometry.setDrawRange(0, 3),
    'the crate as an x-ray': ({ crate }) => (crate.material.depthTest = false),
    'an override material': ({ scene }) => (scene.overrideMaterial = new THREE.ShaderMaterial()),
    'the camera moved': ({ camera }) => (camera.position.x = 1),
    'clipping planes': ({ renderer }) => (renderer.clippingPlanes = [new THREE.Plane()]),
    'no opaque objects': ({ renderer }) => (renderer.opaque = false),
    "the program's own choice of objects": ({ renderer }) => (renderer.getRenderObjectFunction = () => () => {}),
    'no depth buffer': ({ renderer }) => renderer.setRenderTarget({ depthBuffer: false }),
    'the wall hidden by the scene': ({ wall }) => (wall.userData.hides = true),
  }),
)('a further pass with %s draws what the wall hid', (_, change) => {
  const parts = stage();
  const { wall, crate, barrels, scene, frame, pass } = parts;
  for (const each of [crate, barrels]) each.layers.enable(1);
  scene.onBeforeRender = () => wall.userData.hides && (wall.visible = false);
  const passes = frame(() => (pass(), pass(), change(parts), pass()));
  expect(passes).toEqual([CULLED, CULLED, expect.stringMatching(/crate barrel×2$/)]);
});

test('a stand-in hides nothing in a pass without what it stands for', () => {
  const { wall, culler, frame, pass } = stage();
  culler.occluders = [wall.clone()];
  expect(frame(() => (pass(), (wall.visible = false), pass()))).toEqual([CULLED, 'crate barrel×2']);
});

const clearDepth = (renderer) => renderer.clearDepth();

test.each(
  Object.entries({
    'clears it itself': (overlay) => Object.assign(overlay, { renderOrder: 1, onBeforeRender: clearDepth }),
    'clears it from its material': (overlay) => {
      overlay.renderOrder = 1;
      overlay.material.onBeforeRender = clearDepth;
    },
    'is in a late group, after a line that clears it': (overlay, scene) => {
      const line = Object.assign(new THREE.Line(overlay.geometry), { name: 'line', onAfterRender: clearDepth });
      line.position.z = -30;
      scene.add(Object.assign(new THREE.Group(), { renderOrder: 5 }).add(line, overlay));
    },
    'is transparent, after a mesh that overwrites it': (overlay, scene) => {
      const hole = Object.assign(meshAt('hole', [0, 0, -30]), { renderOrder: 1 });
      hole.material.depthFunc = THREE.AlwaysDepth;
      overlay.material.transparent = true;
      scene.add(hole);
    },
  }),
)('an overlay that needs fresh depth and %s is drawn, and the rest is still culled', (_, arrange) => {
  const { scene, frame } = stage();
  const overlay = meshAt('overlay', [1, 0, -20]);
  arrange(overlay, scene.add(overlay));
  for (let i = 0; i < 2; i++) expect(frame()[0]).toMatch(/^wall barrel×1 .*overlay/);
});

test('a backdrop that is drawn before the depth is cleared hides nothing', () => {
  const { wall, scene, frame } = stage();
  wall.renderOrder = -2;
  expect(frame()).toEqual([CULLED]);
  scene.add(Object.assign(meshAt('eraser', [8, 0, -10]), { renderOrder: -1, onBeforeRender: clearDepth }));
  expect(frame()).toEqual(['wall crate barrel×2 eraser']);
});

test('a callback with no place in the order stops culling, until it is seen to leave the depth alone', () => {
  const { scene, renderer, frame } = stage();
  const lamp = meshAt('lamp', [0, 0, -30]);
  scene.add(lamp);
  const { clear } = renderer;
  const elsewhere = (lamp.onBeforeRender = () => {
    renderer.setRenderTarget({});
    renderer.clear();
    renderer.setRenderTarget(null);
  });
  expect([frame(), frame()].flat()).toEqual(['wall crate barrel×2 lamp', `${CULLED} lamp`]);
  expect([lamp.onBeforeRender, renderer.clear]).toEqual([elsewhere, clear]);
  for (const callback of [clearDepth, () => renderer.clear()]) {
    lamp.onBeforeRender = callback;
    expect([frame(), frame()].flat()).toEqual(Array(2).fill('wall crate barrel×2 lamp'));
  }
});

test.each(
  Object.entries({
    'has a count of 0': ({ wall }) => (wall.count = 0),
    'has a stale bounding sphere': ({ wall }) => wall.geometry.boundingSphere.center.set(500, 0, 0),
    'is an instance with a stale bounding sphere': ({ wall, scene }) => {
      const walls = new THREE.InstancedMesh(wall.geometry, wall.material, 1);
      walls.setMatrixAt(0, new THREE.Matrix4().makeTranslation(0, 0, 500));
      walls.computeBoundingSphere();
      walls.setMatrixAt(0, wall.matrix);
      scene.remove(wall).add(walls);
    },
    'has a frustum test of its own': ({ wall }) => (wall.intersectsFrustum = () => false),
    'is drawn indirectly': ({ wall }) => (wall.geometry.indirect = {}),
    'may change as it is drawn': ({ wall }) => (wall.onBeforeRender = () => {}),
    'is in a clipping group': ({ wall, scene }) =>
      scene.add(Object.assign(new THREE.Group(), { isClippingGroup: true }).add(wall)),
  }),
)('a wall that %s hides nothing, picked or named', (_, change) => {
  const parts = stage();
  const { wall, scene, culler, frame } = parts;
  expect(frame()).toEqual([CULLED]);
  change(parts);
  for (const occluders of [undefined, undefined, [wall.parent ? wall : scene.children.at(-1)]]) {
    culler.occluders = occluders;
    expect(frame()[0]).toContain('crate barrel×2');
  }
});

test('instances keep their order once a pass has drawn motion vectors', () => {
  const { renderer, frame } = stage();
  renderer.getMRT = () => new Set(['output', 'velocity']);
  expect([frame(), frame()].flat()).toEqual([CULLED, 'wall barrel×2']);
});
