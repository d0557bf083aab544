import { readFileSync } from 'node:fs';
import { Document, NodeIO } from '@gltf-transform/core';
import { KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { archive } from './3mf-builder';
import { FULL_COLLADA } from './collada-builder';
import { fullFbx } from './fbx-builder';
import { binaryStl } from './samples';
import { zipOf } from './support';

/** A triangle that faces +Z. */
export async function dracoGlb(image) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const texture = document.createTexture().setImage(image).setMimeType('image/jpeg');
  const primitive = document
    .createPrimitive()
    .setAttribute('POSITION', accessor('VEC3', Float32Array.of(0, 0, 0, 1, 0, 0, 0, 1, 0)))
    .setAttribute('TEXCOORD_0', accessor('VEC2', Float32Array.of(0, 0, 1, 0, 0, 1)))
    .setIndices(accessor('SCALAR', Uint16Array.of(0, 1, 2)))
    .setMaterial(document.createMaterial().setBaseColorTexture(texture));
  document.createScene().addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
  document.createExtension(KHRDracoMeshCompression).setRequired(true);
  const dependencies = { 'draco3d.encoder': await draco.createEncoderModule() };
  return new NodeIO()
    .registerExtensions([KHRDracoMeshCompression])
    .registerDependencies(dependencies)
    .writeBinary(document);
}

/** By name: a model for each reader that loads on demand, but STEP's, with a texture of each of these encodings. */
export async function uploads({ png, jpeg, webp }) {
  return {
    'a.stl': binaryStl('a'),
    'a.3mf': archive(),
    'a.glb': await dracoGlb(jpeg),
    'a.fbx': fullFbx(png).binary(),
    'a.zip': zipOf({ 'a.dae': FULL_COLLADA, 'maps/t 1.png': webp }),
    'a.usdz': zipOf({ 'a.usdc': readFileSync(new URL('fixtures/stage.usdc', import.meta.url)), 'maps/t.png': png }, 0),
  };
}
